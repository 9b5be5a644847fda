#include "plots/charts/subject.h"

#include "results/base/text.h"

#include <math.h>

static const struct {
    const char *field, *before, *after;
} PHRASES[SETTING_COUNT] = {
    [SETTING_SCALING] = {"scaling", "", " scaling"},
    [SETTING_PIN] = {"pin", "pin ", ""},
    [SETTING_GC_CPUS] = {"gc_cpus", "GC CPUs ", ""},
    [SETTING_RATE] = {"rate", "rate ", ""},
    [SETTING_THREADS] = {"threads", "", " threads"},
    [SETTING_HEAP] = {"heap_spec", "heap ", ""},
    [SETTING_WORKLOAD] = {"workload", "", ""},
    [SETTING_LIVE] = {"live_bytes", "live ", ""},
    [SETTING_ITERATIONS] = {"count", "count ", ""},
    [SETTING_ITEMS] = {"items", "items ", ""},
    [SETTING_DEADLINE] = {"deadline_ms", "deadline ", " ms"},
    [SETTING_STRUCTURE] = {"structure", "", ""},
    [SETTING_SOURCE] = {"source", "", ""},
};

G_GNUC_PRINTF(1, 2) static const char *intern(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

static const char *plain_phrase(const Trial *trial, Setting setting) {
    const char *name = PHRASES[setting].field;
    const json_t *value = name ? trial_json(trial, name) : NULL;
    if (!value || (json_is_number(value) && json_number_value(value) == 0))
        return NULL;
    /* Text is kept raw: two labels that differ only in control characters are still two. */
    g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                  : text_setting(value, field_find(name)->unit);
    return intern("%s%s%s", PHRASES[setting].before, text, PHRASES[setting].after);
}

static const char *threads_phrase(const Trial *trial, bool as_requested) {
    const char *asked = trial_text(trial, "threads_spec");
    const char *plain = trial_number(trial, "threads") == 1 ? g_intern_string("1 thread")
                                                            : plain_phrase(trial, SETTING_THREADS);
    if (!plain || !asked || g_ascii_isdigit(*asked))
        return plain;
    return as_requested ? intern("threads: %s", asked) : intern("%s (%s)", plain, asked);
}

static bool is_untouched(const Trial *trial) {
    return json_is_false(trial_json(trial, "pretouch"));
}

static Subject subject_of(const Configuration *configuration, bool as_requested) {
    Subject subject = {.configuration = configuration};
    const Trial *trial = configuration->settings;
    const char **phrase = subject.settings.phrase;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        phrase[setting] = plain_phrase(trial, setting);
    phrase[SETTING_MACHINE] =
        intern(subject_is_log(configuration) ? "from %s" : "on %s", configuration->machine);
    phrase[SETTING_THREADS] = threads_phrase(trial, as_requested);
    if (trial_pace(trial) == PACE_HIGHEST)
        phrase[SETTING_RATE] = intern("highest rate for p%g", trial_number(trial, "percentile"));
    if (as_requested && g_strcmp0(trial_text(trial, "gc_cpus_spec"), "all") == 0)
        phrase[SETTING_GC_CPUS] = g_intern_string("GC CPUs all");
    return subject;
}

static double version_of(const Subject *subject) {
    double version = trial_number(subject->configuration->settings, "workload_version");
    return isnan(version) ? 0 : version;
}

/* Names the version of each workload that is there in several. */
static void tell_versions_apart(GArray *subjects) {
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mixed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        gpointer workload = (gpointer)subject->settings.phrase[SETTING_WORKLOAD];
        const Subject *other = g_hash_table_lookup(first, workload);
        if (!other)
            g_hash_table_insert(first, workload, subject);
        else if (workload && version_of(other) != version_of(subject))
            g_hash_table_add(mixed, workload);
    }
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        const char **workload = &subject->settings.phrase[SETTING_WORKLOAD];
        if (g_hash_table_contains(mixed, *workload))
            *workload = intern("%s v%.0f", *workload, version_of(subject));
    }
}

/* The warm-up follows the count unless it was given, so it can't always be a setting: no curve over
 * counts would have two points. It is one where the same work was prepared in two ways. */
static bool preparation_differs(const GArray *subjects) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        const Trial *trial = subject->configuration->settings;
        GBytes *key = settings_key(subject->settings, SETTING_HEAP);
        const Trial *other = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, (gpointer)trial);
        if (other && (is_untouched(other) != is_untouched(trial) ||
                      islessgreater(trial_number(other, "warmup"), trial_number(trial, "warmup"))))
            return true;
    }
    return false;
}

/* Between folders, a preparation is one more difference, and no reason for another panel. */
static void tell_preparations_apart(GArray *subjects, bool compared) {
    bool differs = preparation_differs(subjects);
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        const Trial *trial = subject->configuration->settings;
        const char **phrase = &subject->settings.phrase[SETTING_PREPARATION];
        if (differs)
            *phrase = intern("warm-up %.0f%s", trial_number(trial, "warmup"),
                             is_untouched(trial) ? ", pretouch off" : "");
        else if (is_untouched(trial) && !compared)
            *phrase = g_intern_string("pretouch off");
    }
}

/* Logs of any name are compared in one panel, unless a folder has two with the same collector. */
static void overlay_logs(GArray *subjects) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < subjects->len; i++) {
        const Configuration *configuration = g_array_index(subjects, Subject, i).configuration;
        if (subject_is_log(configuration) &&
            !g_hash_table_add(seen,
                              g_strjoin("\n", configuration->machine, configuration->gc, NULL)))
            return;
    }
    for (guint i = 0; i < subjects->len; i++)
        g_array_index(subjects, Subject, i).settings.phrase[SETTING_SOURCE] = NULL;
}

GArray *subjects_new(const Summary *summary, bool as_requested) {
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented ||
            configuration->statuses[TRIAL_SKIPPED] == configuration->trials->len)
            continue;
        Subject subject = subject_of(configuration, as_requested);
        g_array_append_val(subjects, subject);
    }
    tell_versions_apart(subjects);
    tell_preparations_apart(subjects, as_requested);
    if (as_requested)
        overlay_logs(subjects);
    return subjects;
}

bool subject_is_log(const Configuration *configuration) {
    return trial_text(configuration->settings, "source") != NULL;
}

bool subjects_are_logs(const Summary *summary) {
    for (guint i = 0; i < summary->configurations->len; i++)
        if (!subject_is_log(summary->configurations->pdata[i]))
            return false;
    return summary->configurations->len > 0;
}

double subject_number(const Subject *subject, Setting setting) {
    const char *name = setting == SETTING_HEAP ? "heap_bytes" : PHRASES[setting].field;
    return name && field_is_number(field_find(name))
               ? trial_number(subject->configuration->settings, name)
               : NAN;
}

GBytes *settings_key(Settings settings, Setting ignored) {
    if (ignored != SETTING_NONE)
        settings.phrase[ignored] = NULL;
    return g_bytes_new(&settings, sizeof settings);
}
