#include "plots/draw/label.h"
#include "plots/report/sections.h"
#include "results/output/legend.h"

#include <math.h>

enum { MAX_NAMED = 8, MAX_COLUMNS = 10 };

static const struct {
    const char *title, *about;
    const Field *metrics[MAX_COLUMNS];
} TABLES[] = {
    {"Time and space",
     "LBO, the lower-bound overhead, is total cost over the least cost outside pauses that any "
     "collector of the same runtime had for the same work.",
     {FIELD(min_heap_bytes), FIELD(wall_s), FIELD(cpu_s), FIELD(ns_per_object),
      FIELD(peak_rss_bytes), FIELD(rest_rss_bytes), FIELD(energy_j), FIELD(lbo_wall),
      FIELD(lbo_cpu)}},
    {"Pauses and stalls",
     "Medians over repetitions of each trial's own figure; the plots show the worst of all. A "
     "stall is one thread waiting for memory; MMU counts both.",
     {FIELD(pauses), FIELD(pause_p50_ms), FIELD(pause_p99_ms), FIELD(pause_max_ms),
      FIELD(pause_total_ms), FIELD(stalls), FIELD(stall_total_ms), FIELD(mmu_10ms),
      FIELD(mmu_40ms)}},
    {"Real-time promises",
     "A fallback finishes a cycle in one pause, for lack of memory. The predicted heap is the live "
     "size, and what is allocated during one cycle.",
     {FIELD(promised_mmu), FIELD(fallbacks), FIELD(cycle_time_s), FIELD(cycle_live_bytes),
      FIELD(predicted_heap_bytes)}},
    {"Latency",
     "A sample is the time of one batch of iterations or, at a fixed rate, of one iteration from "
     "its intended start.",
     {FIELD(max_rate), FIELD(latency_batch), FIELD(latency_p50_us), FIELD(latency_p99_us),
      FIELD(latency_p999_us), FIELD(latency_max_us), FIELD(deadline_misses),
      FIELD(deadline_miss_share)}},
    {"Collection",
     "Figures marked est. come from a sample, and compare only with each other. All three rates "
     "flatter a collector that works outside pauses or has fat objects; LBO does not.",
     {FIELD(collections), FIELD(gc_time_s), FIELD(gcr), FIELD(gcr_per_iteration),
      FIELD(reclaim_kb_per_s), FIELD(lbo_cpu)}},
};

/* Where nobody has one of these, that needs no explaining. */
static bool is_seldom_measured(const Field *metric) {
    return (metric->needs & (NEEDS_DEADLINE | NEEDS_PROMISE | NEEDS_SERVER)) ||
           metric == FIELD(min_heap_bytes) || metric == FIELD(max_rate);
}

/* A log's length is no cost, so logs have no use for the first. */
static gsize first_table(const Summary *summary) {
    return subjects_are_logs(summary) ? 1 : 0;
}

static void begin_table(Html *html, GPtrArray *headings) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, "collector and work");
    g_ptr_array_extend(all, headings, NULL, NULL);
    g_ptr_array_add(all, NULL);
    html_table_begin(html, (const char *const *)all->pdata);
}

/* One cell names the row, so that it can stay in view on a narrow screen. */
static void begin_row(Html *html, const Summary *summary, const Configuration *configuration) {
    Origin origin = subject_origin(summary, configuration);
    double limit_bytes = trial_number(configuration->settings, FIELD(heap_bytes));
    g_autofree char *limit = isnan(limit_bytes) ? NULL : label_quantity(limit_bytes, UNIT_BYTES);
    const char *heap = subject_is_log(configuration) ? limit : configuration->heap_spec;
    g_autofree char *work = g_strjoin(", heap ", origin.work, heap, NULL);
    html_row_of(html, &origin);
    html_collector_cell(html, configuration->gc);
    html_add(html, "<small>");
    (subject_is_log(configuration) || subject_is_command(configuration)
         ? html_prose
         : html_settings)(html, work);
    html_add(html, "%s%s</small>", summary->machines->len > 1 ? ", on " : "",
             summary->machines->len > 1 ? configuration->machine : "");
    if (configuration->instrumented)
        html_add(html, "<small>with --verify or --stress</small>");
    if (configuration->ok->len && configuration->ok->len < configuration->trials->len)
        html_add(html, "<small>only %u of %u ok</small>", configuration->ok->len,
                 configuration->trials->len);
}

/* Most collectors never stall, and columns of zeros would crowd out the rest. */
static bool anyone_has(const Summary *summary, const Field *metric) {
    bool of_stalls = metric->needs & NEEDS_STALLS;
    for (guint i = 0; i < summary->configurations->len; i++) {
        Estimate estimate = configuration_estimate(summary->configurations->pdata[i], metric);
        if (of_stalls ? fmax(estimate.value, estimate.high) > 0 : !isnan(estimate.value))
            return true;
    }
    return false;
}

static void add_measure(Html *html, const Configuration *configuration, const Field *metric) {
    Estimate estimate = configuration_estimate(configuration, metric);
    bool estimated = (metric->needs & NEEDS_GC_TIME) &&
                     trial_is(configuration->settings, FIELD(gc_time_estimated));
    bool bound = (metric->needs & NEEDS_PAUSE_TIMES) &&
                 trial_is(configuration->settings, FIELD(mmu_upper_bound));
    ShownUnit shown = metric_shown_unit(metric);
    g_autofree char *suffix = g_strconcat(shown.suffix,
                                          estimated ? " est."
                                          : bound   ? " at most"
                                                    : "",
                                          NULL);
    html_estimate_cell(html, estimate_scaled(estimate, shown.scale), shown.unit, suffix,
                       isnan(estimate.value) ? configuration_null_reason(configuration, metric)
                                             : NULL);
}

static bool has_any(const Configuration *configuration, const GPtrArray *metrics) {
    for (guint m = 0; m < metrics->len; m++)
        if (!isnan(configuration_estimate(configuration, metrics->pdata[m]).value))
            return true;
    return false;
}

static void add_table(Html *html, const Summary *summary, gsize table) {
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    for (const Field *const *metric = TABLES[table].metrics; *metric; metric++) {
        if (anyone_has(summary, *metric)) {
            g_ptr_array_add(metrics, (gpointer)*metric);
            g_ptr_array_add(headings, g_strconcat(">", metric_title(*metric), NULL));
        }
    }
    if (!metrics->len)
        return;
    g_autofree char *id = label_slug(TABLES[table].title);
    html_fold(html, id, TABLES[table].title, TABLES[table].about);
    begin_table(html, headings);
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (!has_any(configuration, metrics))
            continue;
        begin_row(html, summary, configuration);
        for (guint m = 0; m < metrics->len; m++)
            add_measure(html, configuration, metrics->pdata[m]);
    }
    html_table_end(html);
    html_fold_end(html);
}

/* The measures and collectors that lack a value for one reason. */
typedef struct {
    GPtrArray *measures, *collectors;
} Lack;

static void lack_free(Lack *lack) {
    g_ptr_array_unref(lack->measures);
    g_ptr_array_unref(lack->collectors);
    g_free(lack);
}

static void find_lacks(const Summary *summary, const Field *metric, GHashTable *by_reason,
                       GPtrArray *reasons) {
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (!configuration->ok->len || !isnan(configuration_estimate(configuration, metric).value))
            continue;
        const char *reason = configuration_null_reason(configuration, metric);
        Lack *lack = g_hash_table_lookup(by_reason, reason);
        if (!lack) {
            lack = g_memdup2(&(Lack){g_ptr_array_new(), g_ptr_array_new()}, sizeof *lack);
            g_hash_table_insert(by_reason, (gpointer)reason, lack);
            g_ptr_array_add(reasons, (gpointer)reason);
        }
        text_add_once(lack->measures, metric_title(metric));
        text_add_once(lack->collectors, configuration->gc);
    }
}

static void add_lacks(Html *html, const Summary *summary) {
    g_autoptr(GHashTable) by_reason =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)lack_free);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (gsize table = first_table(summary); table < G_N_ELEMENTS(TABLES); table++)
        for (const Field *const *metric = TABLES[table].metrics; *metric; metric++)
            if (!is_seldom_measured(*metric) || anyone_has(summary, *metric))
                find_lacks(summary, *metric, by_reason, reasons);
    if (!reasons->len)
        return;
    html_fold(html, "missing", "What n/a means", "Why some figures could not be measured.");
    html_table_begin(html, (const char *const[]){"measures", "collectors", "reason", NULL});
    for (guint i = 0; i < reasons->len; i++) {
        const Lack *lack = g_hash_table_lookup(by_reason, reasons->pdata[i]);
        g_autofree char *measures = label_join(lack->measures, G_MAXINT);
        g_autofree char *collectors = label_join(lack->collectors, MAX_NAMED);
        html_row(html);
        html_cell(html, measures);
        html_cell(html, collectors);
        html_cell(html, reasons->pdata[i]);
    }
    html_table_end(html);
    html_fold_end(html);
}

void section_results(Html *html, const Summary *summary) {
    html_section(html, "tables", "Tables");
    html_add(html, "<p>Medians over repetitions, above their 95%% intervals. </p>");
    for (gsize table = first_table(summary); table < G_N_ELEMENTS(TABLES); table++)
        add_table(html, summary, table);
    add_lacks(html, summary);
}

static bool has_mark(const Configuration *configuration, const Trial *trial, const char *mark) {
    if (trial_status(trial) != TRIAL_OK)
        return g_str_equal(STATUS_NAMES[trial_status(trial)], mark);
    return g_str_equal(mark, FLAG_HUGE_PAGES) ? configuration->more_huge_pages
                                              : trial_has_flag(trial, mark);
}

/* A row for the trials of one configuration that have a status or a flag. */
static void add_marked(Html *html, const Summary *summary, const Configuration *configuration,
                       const char *mark) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    const char *reason = legend_flag_meaning(mark);
    for (guint t = 0; t < configuration->trials->len; t++) {
        const Trial *trial = configuration->trials->pdata[t];
        if (has_mark(configuration, trial, mark)) {
            g_ptr_array_add(ids, (gpointer)trial_text(trial, FIELD(id)));
            reason = reason ? reason : trial_text(trial, FIELD(reason));
        }
    }
    if (!ids->len)
        return;
    g_autofree char *which = label_join(ids, MAX_NAMED);
    begin_row(html, summary, configuration);
    html_add(html, "<td><span class=\"mark\">%s</span>", mark);
    html_add(html, "<td class=\"n\" data-v=\"%u\" title=\"%s\">%u of %u", ids->len, which, ids->len,
             configuration->trials->len);
    html_add(html, "<td class=\"reason\">%s", reason ? reason : "");
}

static void add_marked_table(Html *html, const Summary *summary, const char *title,
                             const GPtrArray *marks) {
    g_autoptr(GString) rows = g_string_new(NULL);
    Html body = {rows, NULL, html->styles, html->terms, html->facets};
    for (guint m = 0; m < marks->len; m++)
        for (guint i = 0; i < summary->configurations->len; i++)
            add_marked(&body, summary, summary->configurations->pdata[i], marks->pdata[m]);
    if (!rows->len) {
        html_add(html, "<p>No trial was %s.</p>", title);
        return;
    }
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_ptr_array_add(headings, (gpointer)title);
    g_ptr_array_add(headings, ">trials");
    g_ptr_array_add(headings, "why");
    begin_table(html, headings);
    g_string_append(html->out, rows->str);
    html_table_end(html);
}

void section_trouble(Html *html, const Summary *summary) {
    html_fold(html, "trouble", "Failed and flagged trials",
              "What went wrong, and which figures to doubt.");
    g_autoptr(GPtrArray) statuses = g_ptr_array_new();
    for (Status status = TRIAL_OK + 1; status < STATUS_COUNT; status++)
        g_ptr_array_add(statuses, (gpointer)STATUS_NAMES[status]);
    add_marked_table(html, summary, "failed or skipped", statuses);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++) {
        g_autoptr(GPtrArray) own = configuration_flags(summary->configurations->pdata[i]);
        for (guint f = 0; f < own->len; f++)
            text_add_once(flags, own->pdata[f]);
    }
    add_marked_table(html, summary, "flagged", flags);
    for (guint i = 0; i < summary->results->warnings->len; i++)
        html_add(html, "<p class=\"problem\">%s</p>",
                 (const char *)summary->results->warnings->pdata[i]);
    html_fold_end(html);
}
