/* One JVM's run, from its log. There is nobody to rank it against, so the findings describe it. */

#include "plots/report/findings.h"

#include "plots/draw/label.h"
#include "results/events/mmu.h"
#include "results/output/diagnosis_text.h"
#include "results/output/legend.h"

#include <math.h>
#include <stdbool.h>

static const double NS_PER_MS = 1e6, NS_PER_S = 1e9;

static char *measure_text(const Trial *trial, const Field *metric) {
    return label_quantity(trial_number(trial, metric), metric->unit);
}

bool findings_log_lists_pauses(const Trial *trial) {
    return !isnan(trial_number(trial, FIELD(pause_p50_ms)));
}

static void add_time_paused(GPtrArray *findings, const Trial *trial) {
    GString *text = findings_add(findings, "Time paused")->text;
    double pauses = trial_number(trial, FIELD(pauses)), wall_s = trial_number(trial, FIELD(wall_s));
    if (!(pauses > 0)) {
        g_string_printf(
            text, "%s: %s.", pauses == 0 ? "None" : "Unknown",
            trial_null_reason(trial, pauses == 0 ? FIELD(pause_max_ms) : FIELD(pauses)));
        return;
    }
    g_autofree char *count = label_count((guint)pauses, "pause");
    g_autofree char *total = measure_text(trial, FIELD(pause_total_ms));
    g_autofree char *length = label_moment(wall_s);
    g_autofree char *median = measure_text(trial, FIELD(pause_p50_ms));
    g_autofree char *tail = measure_text(trial, FIELD(pause_p99_ms));
    g_string_printf(text, "%s took %s", count, total);
    if (!isnan(trial_paused_share(trial)))
        g_string_append_printf(text, ", %.3g%% of the %s that the log covers",
                               trial_paused_share(trial) * 100, length);
    g_autofree char *longest = measure_text(trial, FIELD(pause_max_ms));
    if (findings_log_lists_pauses(trial))
        g_string_append_printf(text, ". Half took at most %s, and 99%% at most %s.", median, tail);
    else
        g_string_append_printf(text, ". The longest took %s.", longest);
}

static const Pause *longest_of(const GArray *pauses, bool stall) {
    const Pause *longest = NULL;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        if (pause->stall == stall &&
            (!longest || pause->end_ns - pause->start_ns > longest->end_ns - longest->start_ns))
            longest = pause;
    }
    return longest;
}

static void say_length_and_time(GString *text, const Trial *trial, const Pause *pause) {
    g_autofree char *length =
        label_quantity((double)(pause->end_ns - pause->start_ns) / NS_PER_MS, UNIT_MS);
    g_autofree char *moment = label_moment((double)pause->start_ns / NS_PER_S);
    g_string_append_printf(text, " took %s", length);
    if (!isnan(trial_number(trial, FIELD(wall_s))))
        g_string_append_printf(text, ", %s into the log", moment);
    g_string_append_c(text, '.');
}

static void add_longest_pause(GPtrArray *findings, const Trial *trial, const GArray *pauses) {
    const Pause *longest = longest_of(pauses, false);
    if (!longest || !findings_log_lists_pauses(trial))
        return;
    GString *text = findings_add(findings, "Longest pause")->text;
    g_string_printf(text, "The longest pause (%s%s%s)", longest->kind, longest->cause ? ", " : "",
                    longest->cause ?: "");
    say_length_and_time(text, trial, longest);
}

static void add_unknown_stalls(GPtrArray *findings, const Trial *trial) {
    GString *text = findings_add(findings, "Allocation stalls")->text;
    g_string_printf(text, "Unknown: %s.", trial_null_reason(trial, FIELD(stalls)));
    const json_t *pacing_ms = json_object_get(trial_json(trial, FIELD(log)), "pacing_ms");
    g_autofree char *pacing = label_quantity(json_number_value(pacing_ms), UNIT_MS);
    if (json_is_number(pacing_ms))
        g_string_append_printf(text, " Pacing held threads back for %s in all.", pacing);
}

static void add_stalls(GPtrArray *findings, const Trial *trial, const GArray *pauses) {
    if (isnan(trial_number(trial, FIELD(stalls)))) {
        add_unknown_stalls(findings, trial);
        return;
    }
    const Pause *longest = longest_of(pauses, true);
    if (!longest)
        return;
    GString *text = findings_add(findings, "Allocation stalls")->text;
    g_autofree char *count = label_count((guint)trial_number(trial, FIELD(stalls)), "time");
    g_autofree char *total = measure_text(trial, FIELD(stall_total_ms));
    g_string_printf(text,
                    "Besides the pauses, threads waited for memory %s, for %s in all. The "
                    "longest wait",
                    count, total);
    say_length_and_time(text, trial, longest);
}

static void add_worst_windows(GPtrArray *findings, const Trial *trial, const GArray *pauses) {
    static const struct {
        double seconds;
        const char *name;
    } WINDOWS[] = {{1, "second"}, {60, "minute"}};
    if (isnan(trial_number(trial, FIELD(mmu_10ms))))
        return;
    double wall_s = trial_number(trial, FIELD(wall_s));
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(WINDOWS) && WINDOWS[i].seconds <= wall_s; i++) {
        double share =
            mmu_at(pauses, llround(wall_s * NS_PER_S), llround(WINDOWS[i].seconds * NS_PER_S));
        g_ptr_array_add(
            clauses, g_strdup_printf("%.3g%% of the worst %s", (1 - share) * 100, WINDOWS[i].name));
    }
    g_autofree char *list = label_join(clauses, G_N_ELEMENTS(WINDOWS));
    if (clauses->len && pauses->len)
        g_string_printf(findings_add(findings, "Worst stretch")->text, "Pauses%s took %s.",
                        trial_number(trial, FIELD(stalls)) > 0 ? " and stalls" : "", list);
}

static void add_caveats(GPtrArray *findings, const Trial *trial) {
    const size_t most_lines = 5;
    const json_t *flags = trial_json(trial, FIELD(flags));
    if (!json_array_size(flags))
        return;
    GString *text = findings_add(findings, "Read with care")->text;
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *flag = json_string_value(json_array_get(flags, i)) ?: "";
        g_string_append_printf(text, "%s%s", i ? " " : "", legend_flag_meaning(flag) ?: flag);
    }
    const json_t *lines = json_object_get(trial_json(trial, FIELD(log)), "unread_lines");
    for (size_t i = 0; i < MIN(json_array_size(lines), most_lines); i++) {
        const char *file, *problem;
        json_int_t line;
        if (json_unpack(json_array_get(lines, i), "{ss sI ss}", "file", &file, "line", &line,
                        "problem", &problem) == 0)
            g_string_append_printf(text, "\n%s, line %lld: %s", file, line, problem);
    }
}

GPtrArray *findings_of_log(const Trial *trial, const GArray *pauses) {
    GPtrArray *findings = findings_new();
    add_time_paused(findings, trial);
    add_longest_pause(findings, trial, pauses);
    add_stalls(findings, trial, pauses);
    add_worst_windows(findings, trial, pauses);
    g_autofree char *rates = diagnosis_rates(trial);
    if (rates)
        g_string_assign(findings_add(findings, "Rates and other stops")->text, rates);
    add_caveats(findings, trial);
    return findings;
}
