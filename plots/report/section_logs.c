/* What each imported log shows: its findings, its pauses by kind, and the longest of them. */

#include "plots/draw/label.h"
#include "plots/report/sections.h"
#include "results/folder/trial_events.h"
#include "results/output/diagnosis_text.h"
#include "results/output/log_sides.h"

#include <math.h>

enum { MAX_UNFOLDED = 3, MAX_LOGS = 100, MAX_GROUPS = 100, LONGEST_LISTED = 10 };
static const double NS_PER_MS = 1e6, NS_PER_S = 1e9;

static double length_ms(const Pause *pause) {
    return (double)(pause->end_ns - pause->start_ns) / NS_PER_MS;
}

static int longest_first(gconstpointer left, gconstpointer right) {
    return (length_ms(left) < length_ms(right)) - (length_ms(left) > length_ms(right));
}

static void add_value(Html *html, double value, Unit unit) {
    html_estimate_cell(html, (Estimate){value, NAN, NAN}, unit, "", "the log does not tell");
}

typedef struct {
    const char *kind, *cause; /* interned */
    double count, total_ms, longest_ms;
} Group;

/* `pauses` has the longest first, and so have the groups. Those past the limit are left out. */
static void add_kinds(Html *html, const GArray *pauses) {
    Group groups[MAX_GROUPS];
    guint count = 0;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        guint g = 0;
        while (g < count && (groups[g].kind != pause->kind || groups[g].cause != pause->cause))
            g++;
        if (g == MAX_GROUPS)
            continue;
        if (g == count)
            groups[count++] = (Group){pause->kind, pause->cause, 0, 0, length_ms(pause)};
        groups[g].count++;
        groups[g].total_ms += length_ms(pause);
    }
    html_table_begin(html, (const char *const[]){"kind", "cause", ">number", ">total", ">mean",
                                                 ">longest", NULL});
    for (const Group *group = groups; group < groups + count; group++) {
        html_row(html);
        html_cell(html, group->kind);
        html_cell(html, group->cause ?: "");
        add_value(html, group->count, UNIT_COUNT);
        add_value(html, group->total_ms, UNIT_MS);
        add_value(html, group->total_ms / group->count, UNIT_MS);
        add_value(html, group->longest_ms, UNIT_MS);
    }
    html_table_end(html);
}

static void add_longest(Html *html, const Trial *trial, const GArray *pauses) {
    html_add(html, "<details><summary>The longest pauses and stalls</summary>");
    html_table_begin(html, (const char *const[]){"kind", "cause", ">time into the log", ">length",
                                                 ">heap before", ">heap after", NULL});
    for (guint i = 0; i < MIN(pauses->len, LONGEST_LISTED); i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        double start_s = (double)pause->start_ns / NS_PER_S;
        g_autofree char *moment = g_strdup_printf("%.3f s", start_s);
        html_row(html);
        html_cell(html, pause->kind);
        html_cell(html, pause->cause ?: "");
        if (isnan(trial_number(trial, FIELD(wall_s))))
            add_value(html, NAN, UNIT_S);
        else
            html_number_cell(html, start_s, moment, NULL);
        add_value(html, length_ms(pause), UNIT_MS);
        add_value(html, pause->before_bytes, UNIT_BYTES);
        add_value(html, pause->after_bytes, UNIT_BYTES);
    }
    html_table_end(html);
    html_add(html, "</details>");
}

static void add_facts(Html *html, const Trial *trial) {
    static const struct {
        const char *key, *words;
    } FACTS[] = {{"format", "format"},
                 {"writer", "written by"},
                 {"jvm_version", "JVM"},
                 {"start_date", "begins"}};
    const json_t *log = trial_json(trial, FIELD(log));
    html_add(html,
             trial_text(trial, FIELD(source))
                 ? "<p class=\"facts\">Run %.0f in this log"
                 : "<p class=\"facts\">Repetition %.0f, which has the median time",
             trial_number(trial, FIELD(rep)));
    for (gsize i = 0; i < G_N_ELEMENTS(FACTS); i++) {
        const char *fact = json_string_value(json_object_get(log, FACTS[i].key));
        if (fact)
            html_add(html, " · %s %s", FACTS[i].words, fact);
    }
    double uptime_s = json_number_value(json_object_get(log, "start_uptime_s"));
    if (uptime_s > 0)
        html_add(html, " · times count from an uptime of %.3f s", uptime_s);
    html_add(html, "</p>");
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key)) ?: "";
}

static void add_unchecked(Html *html, const Trial *trial) {
    const json_t *unchecked = trial_json(trial, FIELD(unchecked));
    for (size_t i = 0; i < json_array_size(unchecked); i++) {
        g_autofree char *text = diagnosis_unchecked(json_array_get(unchecked, i));
        html_add(html, "<p class=\"aside\">%s</p>", text);
    }
}

static void add_log(Html *html, const Trial *trial) {
    add_facts(html, trial);
    add_unchecked(html, trial);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) pauses = trial_read_pauses(trial, &error);
    if (!pauses) {
        html_add(html, "<p class=\"problem\">%s</p>", error->message);
        return;
    }
    g_autoptr(GPtrArray) findings = findings_of_log(trial, pauses);
    section_cards(html, findings);
    if (!findings_log_lists_pauses(trial))
        return;
    g_array_sort(pauses, longest_first);
    add_kinds(html, pauses);
    add_longest(html, trial, pauses);
}

/* Returns every run of a log, and of a command the trial with the median time. */
static GPtrArray *trials_with_logs(const Summary *summary) {
    GPtrArray *logs = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (subject_is_log(configuration))
            g_ptr_array_extend(logs, configuration->ok, NULL, NULL);
        else if (configuration->ok->len &&
                 trial_json(configuration_typical(configuration), FIELD(log)))
            g_ptr_array_add(logs, (gpointer)configuration_typical(configuration));
    }
    return logs;
}

static char *name_of(const Trial *trial) {
    g_autofree char *run = trial_text(trial, FIELD(source))
                               ? diagnosis_run_name(trial)
                               : g_strdup(trial_text(trial, FIELD(workload)));
    const char *heap = trial_text(trial, FIELD(heap_spec));
    return g_strconcat(run, " on ", trial_text(trial, FIELD(gc)), heap ? " at " : NULL, heap, NULL);
}

/* A folder of an earlier release has no diagnosis. */
void section_faults(Html *html, const Summary *summary) {
    g_autoptr(GPtrArray) logs = trials_with_logs(summary);
    guint healthy = 0, shown = 0;
    for (guint i = 0; i < logs->len; i++) {
        const json_t *findings = trial_json(logs->pdata[i], FIELD(findings));
        g_autofree char *name = name_of(logs->pdata[i]);
        healthy += findings && !json_array_size(findings);
        if (json_array_size(findings) && shown++ < MAX_LOGS && logs->len > 1)
            html_add(html, "<h3>%s</h3>", name);
        for (size_t f = 0; shown <= MAX_LOGS && f < json_array_size(findings); f++) {
            const json_t *finding = json_array_get(findings, f);
            g_autofree char *title = diagnosis_title(finding);
            html_add(html, "<div class=\"fault\"><h4>%s</h4><p>%s</p><p>%s</p>", title,
                     text_of(finding, "evidence"), text_of(finding, "advice"));
            if (*text_of(finding, "flags"))
                html_add(html, "<p>Try <code>%s</code></p>", text_of(finding, "flags"));
            html_add(html, "</div>");
        }
    }
    if (healthy == logs->len && healthy > 0)
        html_add(html, "<p class=\"note\"><b>No fault was found.</b></p>");
    else if (healthy > 0)
        html_add(html, "<p class=\"note\">No fault was found in the other %u of the %u runs.</p>",
                 healthy, logs->len);
    if (shown > MAX_LOGS)
        html_add(html,
                 "<p class=\"aside\">Another %u runs have findings, which trials.jsonl holds.</p>",
                 shown - MAX_LOGS);
}

void section_logs(Html *html, const Summary *summary) {
    g_autoptr(GPtrArray) logs = trials_with_logs(summary);
    bool is_folded = logs->len > MAX_UNFOLDED || !subjects_are_logs(summary);
    for (guint i = 0; i < MIN(logs->len, MAX_LOGS); i++) {
        g_autofree char *name = name_of(logs->pdata[i]), *id = g_strdup_printf("log-%u", i + 1);
        if (is_folded)
            html_fold(html, id, name, "Its pauses, by kind and cause.");
        else
            html_add(html, "<h3>%s</h3>", name);
        add_log(html, logs->pdata[i]);
        if (is_folded)
            html_fold_end(html);
    }
    if (logs->len > MAX_LOGS)
        html_add(html, "<p class=\"aside\">The other %u logs are in the tables.</p>",
                 logs->len - MAX_LOGS);
}

void section_logs_compared(Html *html, const Comparison *comparison) {
    for (guint i = 0, shown = 0; i < comparison->matches->len && shown < MAX_LOGS; i++) {
        const Match *match = comparison->matches->pdata[i];
        if (!log_sides_apply(match))
            continue;
        shown++;
        g_autoptr(GPtrArray) rows = log_sides_cells(match);
        g_autofree char *before = g_strconcat(" ", match->reference->machine, NULL);
        g_autofree char *after = g_strconcat(" ", match->other->machine, NULL);
        html_add(html, "<h3>Side by side: %s</h3>", match->title);
        html_table_begin(html, (const char *const[]){"", before, after, "ratio", NULL});
        for (guint row = 0; row < rows->len; row++) {
            html_row(html);
            for (GStrv cell = rows->pdata[row]; *cell; cell++)
                html_cell(html, *cell);
        }
        html_table_end(html);
    }
}
