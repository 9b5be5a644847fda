#include "plots/draw/label.h"
#include "plots/report/sections.h"
#include "results/output/machines_text.h"

enum { MAX_NAMED = 4, LONGEST_NAME = 60 };

/* A Scope is what a report covers. */
typedef struct {
    GPtrArray *collectors, *works, *machines;
    guint trials, faults, least_reps, most_reps;
    bool is_diagnosed;
} Scope;

static void scope_clear(Scope *scope) {
    g_ptr_array_unref(scope->collectors);
    g_ptr_array_unref(scope->works);
    g_ptr_array_unref(scope->machines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static const char *machine_phrase(const Configuration *configuration) {
    const json_t *machine =
        json_object_get(trial_folder(configuration->settings)->manifest, "machine");
    const char *cpu = json_string_value(json_object_get(machine, "cpu"));
    g_autofree char *cpus =
        label_count((guint)json_integer_value(json_object_get(machine, "hardware_threads")), "CPU");
    g_autofree char *phrase =
        cpu ? g_strdup_printf("%s (%s, %s)", configuration->machine, cpu, cpus) : NULL;
    return g_intern_string(phrase ?: configuration->machine);
}

static void add_once(GPtrArray *list, GHashTable *seen, const char *text) {
    if (text && g_hash_table_add(seen, (gpointer)text))
        g_ptr_array_add(list, (gpointer)text);
}

static Scope scope_of(const Summary *summary) {
    Scope scope = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                   .least_reps = G_MAXUINT};
    g_autoptr(GHashTable) collectors = g_hash_table_new(g_str_hash, g_str_equal),
                          works = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *each = summary->configurations->pdata[i];
        scope.trials += each->trials->len;
        add_once(scope.collectors, collectors, summary_label(summary, each->gc));
        add_once(scope.works, works,
                 trial_text(each->settings, FIELD(workload))
                     ?: trial_text(each->settings, FIELD(source)));
        text_add_once(scope.machines, machine_phrase(each));
        guint reps = each->trials->len - each->statuses[TRIAL_SKIPPED];
        scope.least_reps = reps ? MIN(scope.least_reps, reps) : scope.least_reps;
        scope.most_reps = MAX(scope.most_reps, reps);
        for (guint t = 0; t < each->ok->len; t++) {
            scope.faults += (guint)json_array_size(trial_json(each->ok->pdata[t], FIELD(findings)));
            scope.is_diagnosed |= trial_json(each->ok->pdata[t], FIELD(findings)) != NULL;
        }
    }
    return scope;
}

/* Gives the names, or if they would be too long their number. */
static char *name_or_count(const GPtrArray *names, const char *noun) {
    g_autofree char *list = label_join(names, MAX_NAMED);
    if (names->len == 1)
        return label_shorten(list, LONGEST_NAME);
    return names->len > MAX_NAMED || g_utf8_strlen(list, -1) > LONGEST_NAME
               ? label_count(names->len, noun)
               : g_steal_pointer(&list);
}

static char *comparison_title(const Comparison *comparison) {
    g_autoptr(GArray) standpoints = standpoints_new(comparison);
    g_autoptr(GPtrArray) sentences = machines_sentences(standpoints);
    g_autofree char *machines = label_join(comparison->summary->machines, MAX_NAMED);
    for (guint f = 1; f < standpoints->len; f++)
        if (g_array_index(standpoints, Standpoint, f).speed.value > 0)
            return g_strdup(sentences->pdata[0]);
    return g_strdup_printf("%s, compared by %s", machines, metric_title(comparison->metric));
}

char *section_title(const ChartSet *set) {
    const Summary *summary = set->summary;
    g_auto(Scope) scope = scope_of(summary);
    if (summary->configurations->len == 0)
        return g_strdup("No trial has finished");
    if (set->comparison)
        return comparison_title(set->comparison);
    bool are_logs = subjects_are_logs(summary);
    g_autofree char *works =
        name_or_count(scope.works, are_logs                          ? "GC log"
                                   : subjects_are_workloads(summary) ? "workload"
                                                                     : "command");
    g_autofree char *collectors = name_or_count(scope.collectors, "collector"),
                    *faults = label_count(scope.faults, "finding");
    if (are_logs)
        return g_strdup_printf("%s in %s",
                               !scope.is_diagnosed ? "The pauses"
                               : scope.faults      ? faults
                                                   : "No fault was found",
                               works);
    if (summary->machines->len == 1 && score_version(summary->results->folders->pdata[0]))
        return g_strdup_printf("The score of %s", (const char *)summary->machines->pdata[0]);
    return g_strdup_printf("%s on %s", collectors, works);
}

void section_header(Html *html, const ChartSet *set, const char *title) {
    const Summary *summary = set->summary;
    g_auto(Scope) scope = scope_of(summary);
    bool are_logs = subjects_are_logs(summary), are_workloads = subjects_are_workloads(summary);
    g_autofree char *trials = label_count(scope.trials, are_logs ? "run" : "trial");
    g_autofree char *collectors = label_join(scope.collectors, 2 * MAX_NAMED),
                    *works = label_join(scope.works, 2 * MAX_NAMED);
    g_autofree char *machines = label_join(scope.machines, MAX_NAMED),
                    *most = label_count(scope.most_reps, "time");
    html_add(html, "<header><p class=\"brand\">gcstress</p><h1>%s</h1><p>%s of ", title, trials);
    html_settings(html, collectors);
    if (are_logs) {
        html_add(html, ", read from logs.</p></header>");
        return;
    }
    html_add(html, " on ");
    (are_workloads ? html_settings : html_prose)(html, works);
    html_add(html, ", on %s. ", machines);
    if (scope.most_reps == 0)
        html_add(html, "Every case was skipped");
    else if (scope.most_reps > scope.least_reps)
        html_add(html, "Each case ran %u to %s", scope.least_reps, most);
    else
        html_add(html, "Each case ran %s", scope.most_reps == 1 ? "once" : most);
    html_add(html, "%s.</p></header>",
             summary_took_turns(summary) ? ", in short turns with its rivals" : "");
}
