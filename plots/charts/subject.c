#include "plots/charts/subject.h"

#include "results/folder/title.h"

#include <math.h>

void phrases_in_caption_order(guint order[PHRASE_TOTAL]) {
    static const guint FIRST[] = {
        PHRASE_SOURCE,  AXIS_workload, AXIS_structure,   AXIS_threads,
        AXIS_heap_spec, PHRASE_DRIFT,  AXIS_count,       AXIS_live_bytes,
        AXIS_items,     AXIS_rate,     AXIS_deadline_ms, AXIS_scaling,
        AXIS_pin,       AXIS_gc_cpus,  PHRASE_BATCH,     PHRASE_PREPARATION};
    title_order(FIRST, G_N_ELEMENTS(FIRST), order, PHRASE_TOTAL);
}

void phrases_in_division_order(guint order[PHRASE_TOTAL]) {
    static const guint FIRST[] = {
        PHRASE_MACHINE,  PHRASE_SOURCE,    AXIS_scaling, AXIS_pin,           AXIS_gc_cpus,
        AXIS_rate,       AXIS_deadline_ms, AXIS_threads, AXIS_heap_spec,     AXIS_workload,
        AXIS_live_bytes, AXIS_count,       AXIS_items,   PHRASE_PREPARATION, AXIS_structure};
    title_order(FIRST, G_N_ELEMENTS(FIRST), order, PHRASE_TOTAL);
}

G_GNUC_PRINTF(1, 2) static const char *intern(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

static const char *phrase_of(const Trial *trial, const Field *setting, bool as_requested) {
    bool is_unset = title_can_omit(trial_values(trial), setting) ||
                    (!as_requested && trial_number(trial, setting) == 0);
    g_autofree char *phrase =
        title_phrase(trial_values(trial), setting, as_requested ? WORDING_REQUEST : WORDING_PLAIN);
    return is_unset ? NULL : g_intern_string(phrase);
}

static bool is_untouched(const Trial *trial) {
    return json_is_false(trial_json(trial, FIELD(pretouch)));
}

static Subject subject_of(const Configuration *configuration, bool as_requested) {
    Subject subject = {.configuration = configuration};
    const Trial *trial = configuration->settings;
    const char **phrase = subject.settings.phrase;
    /* Collectors are the series within a panel. */
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        phrase[axis] = axis == AXIS_gc ? NULL : phrase_of(trial, AXES[axis], as_requested);
    phrase[PHRASE_SOURCE] = phrase_of(trial, FIELD(source), as_requested);
    phrase[PHRASE_MACHINE] =
        intern(subject_is_log(configuration) ? "from %s" : "on %s", configuration->machine);
    return subject;
}

static double version_of(const Subject *subject) {
    double version = trial_number(subject->configuration->settings, FIELD(workload_version));
    return isnan(version) ? 0 : version;
}

/* Names the version of each workload that is there in several. */
static void tell_versions_apart(GArray *subjects) {
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mixed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        gpointer workload = (gpointer)subject->settings.phrase[AXIS_workload];
        const Subject *other = g_hash_table_lookup(first, workload);
        if (!other)
            g_hash_table_insert(first, workload, subject);
        else if (workload && version_of(other) != version_of(subject))
            g_hash_table_add(mixed, workload);
    }
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        const char **workload = &subject->settings.phrase[AXIS_workload];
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
        GBytes *key = settings_key(subject->settings, AXIS_heap_spec);
        const Trial *other = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, (gpointer)trial);
        if (other &&
            (is_untouched(other) != is_untouched(trial) ||
             islessgreater(trial_number(other, FIELD(warmup)), trial_number(trial, FIELD(warmup)))))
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
        const char **phrase = &subject->settings.phrase[PHRASE_PREPARATION];
        if (differs)
            *phrase = intern("warm-up %.0f%s", trial_number(trial, FIELD(warmup)),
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
        g_array_index(subjects, Subject, i).settings.phrase[PHRASE_SOURCE] = NULL;
}

/* One command can be several pieces of work, with other inputs or loads. */
static void tell_commands_apart(Subject *subject, const Summary *summary) {
    static const Field *const SETTINGS[] = {FIELD(input), FIELD(prepare), FIELD(load)};
    const char **name = &subject->settings.phrase[AXIS_workload];
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        const char *phrase = phrase_of(subject->configuration->settings, SETTINGS[i], false);
        if (phrase && g_ptr_array_find(summary->varying, SETTINGS[i], NULL))
            *name = intern("%s, %s", *name, phrase);
    }
}

GArray *subjects_new(const Summary *summary, bool as_requested) {
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented ||
            configuration->statuses[TRIAL_SKIPPED] == configuration->trials->len)
            continue;
        Subject subject = subject_of(configuration, as_requested);
        tell_commands_apart(&subject, summary);
        /* Between folders, huge pages are one more difference, and no reason for another panel. */
        if (as_requested && !g_ptr_array_find(summary->varying, FIELD(huge_pages), NULL))
            subject.settings.phrase[AXIS_huge_pages] = NULL;
        g_array_append_val(subjects, subject);
    }
    tell_versions_apart(subjects);
    tell_preparations_apart(subjects, as_requested);
    if (as_requested)
        overlay_logs(subjects);
    return subjects;
}

bool subject_is_log(const Configuration *configuration) {
    return trial_text(configuration->settings, FIELD(source)) != NULL;
}

bool subject_is_command(const Configuration *configuration) {
    return trial_json(configuration->settings, FIELD(command)) != NULL;
}

bool subjects_are_logs(const Summary *summary) {
    for (guint i = 0; i < summary->configurations->len; i++)
        if (!subject_is_log(summary->configurations->pdata[i]))
            return false;
    return summary->configurations->len > 0;
}

bool subjects_are_workloads(const Summary *summary) {
    for (guint i = 0; i < summary->configurations->len; i++)
        if (subject_is_log(summary->configurations->pdata[i]) ||
            subject_is_command(summary->configurations->pdata[i]))
            return false;
    return true;
}

Origin subject_origin(const Summary *summary, const Configuration *configuration) {
    const Trial *trial = configuration->settings;
    double threads = trial_number(trial, FIELD(threads));
    g_autofree char *work = summary_work_title(summary, trial);
    return (Origin){{[FACET_GC] = g_intern_string(configuration->gc),
                     [FACET_WORKLOAD] = g_intern_string(trial_text(trial, FIELD(workload))
                                                            ?: trial_text(trial, FIELD(source))),
                     [FACET_STRUCTURE] = g_intern_string(trial_text(trial, FIELD(structure))),
                     [FACET_THREADS] = isnan(threads) ? NULL : intern("%.0f", threads),
                     [FACET_HEAP] = g_intern_string(configuration->heap_spec),
                     [FACET_MACHINE] = g_intern_string(configuration->machine)},
                    g_intern_string(work)};
}

double subject_number(const Subject *subject, const Field *axis) {
    return trial_number(subject->configuration->settings, axis->amount ?: axis);
}

GBytes *settings_key(Settings settings, guint ignored) {
    if (ignored != PHRASE_NONE)
        settings.phrase[ignored] = NULL;
    return g_bytes_new(&settings, sizeof settings);
}
