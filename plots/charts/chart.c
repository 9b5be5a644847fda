#include "plots/charts/chart.h"

#include "plots/charts/compose.h"
#include "plots/draw/label.h"
#include "results/analysis/event_meaning.h"

#include <math.h>

enum { MAX_NAMED = 6, MAX_REASONS = 6 };

typedef struct {
    char *reason;
    GPtrArray *collectors;
} Gap;

static void gap_free(Gap *gap) {
    g_free(gap->reason);
    g_ptr_array_unref(gap->collectors);
    g_free(gap);
}

void chart_note(Chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(chart->notes, note, g_str_equal, NULL))
        g_ptr_array_add(chart->notes, g_steal_pointer(&note));
}

void chart_note_gap(Chart *chart, const Configuration *configuration, const char *reason) {
    guint i = 0;
    while (i < chart->gaps->len && !g_str_equal(((Gap *)chart->gaps->pdata[i])->reason, reason))
        i++;
    if (i == MAX_REASONS)
        return;
    if (i == chart->gaps->len) {
        Gap gap = {g_strdup(reason), g_ptr_array_new()};
        g_ptr_array_add(chart->gaps, g_memdup2(&gap, sizeof gap));
    }
    text_add_once(((Gap *)chart->gaps->pdata[i])->collectors,
                  trial_text(configuration->settings, "source") ?: configuration->gc);
}

static void chart_free(Chart *chart) {
    g_free(chart->name);
    g_free(chart->title);
    g_free(chart->metric);
    g_free(chart->y_label);
    g_free(chart->event);
    g_ptr_array_unref(chart->figures);
    g_ptr_array_unref(chart->notes);
    g_ptr_array_unref(chart->gaps);
    g_free(chart);
}

static const char *unit_suffix(Unit unit) {
    return unit == UNIT_BYTES ? " (MiB)"
           : unit == UNIT_MS  ? " (ms)"
           : unit == UNIT_US  ? " (µs)"
           : unit == UNIT_NS  ? " (ns)"
           : unit == UNIT_S   ? " (s)"
                              : "";
}

static void describe_comparison(Chart *chart) {
    const Comparison *comparison = chart->atlas->comparison;
    const Summary *summary = comparison->summary;
    const char *words = label_metric(comparison->metric);
    chart->metric = g_strdup(comparison->metric);
    chart->title = g_strdup_printf("%s: %s", chart->plot->title, words);
    if (chart->plot->source != SOURCE_RATIO)
        chart->y_label = g_strconcat(words, unit_suffix(metric_find(chart->metric)->unit), NULL);
    else
        chart->y_label = g_strdup_printf("Ratio of %s to that in %s%s%s", words,
                                         ((Folder *)summary->results->folders->pdata[0])->name,
                                         summary->baseline ? ", each relative to " : "",
                                         summary->baseline ? summary->baseline : "");
}

/* Rare events are counted per thousand or million objects, so that they read as plain numbers. */
static void describe_event(Chart *chart, const char *event) {
    chart->event = g_strdup(event);
    chart->metric = g_strconcat("per_object.", event, NULL);
    chart->title = g_strdup_printf("%s: %s", chart->plot->title, event);
    double most = 0;
    for (guint i = 0; i < chart->atlas->subjects->len; i++) {
        const Subject *subject = &g_array_index(chart->atlas->subjects, Subject, i);
        most = fmax(most, configuration_estimate(subject->configuration, chart->metric).value);
    }
    chart->objects = most < 0.01 ? 1e6 : most < 1 ? 1e3 : 1;
    chart->y_label = g_strdup_printf("%s per %s", event,
                                     most < 0.01 ? "million objects"
                                     : most < 1  ? "thousand objects"
                                                 : "object");
}

static void describe(Chart *chart, const char *event) {
    const Plot *plot = chart->plot;
    g_autofree char *slug = event ? label_slug(event) : NULL;
    chart->name = g_strjoin("-", plot->name, slug, NULL);
    if (event) {
        describe_event(chart, event);
    } else if (!plot->metric && plot->source != SOURCE_EVENTS) {
        describe_comparison(chart);
    } else {
        chart->metric = g_strdup(plot->metric);
        chart->title = g_strdup(plot->title);
        chart->y_label = g_strdup(plot->y.label);
    }
}

static const char *why_machines_are_unlike(const Chart *chart) {
    const GPtrArray *folders = chart->atlas->summary->results->folders;
    const char *why = NULL;
    for (guint f = 1; chart->metric && !why && f < folders->len; f++)
        why = event_why_unlike(chart->metric, folders->pdata[0], folders->pdata[f]);
    return why;
}

static void add_chart(Atlas *atlas, const Plot *plot, const char *event) {
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.plot = plot,
                     .atlas = atlas,
                     .figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free),
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .gaps = g_ptr_array_new_with_free_func((GDestroyNotify)gap_free)};
    g_ptr_array_add(atlas->charts, chart);
    describe(chart, event);
    chart->why_unlike = why_machines_are_unlike(chart);
    if (atlas->subjects->len == 0)
        chart_note(chart, "Every trial was skipped, or ran with --verify or --stress.");
    else if (!plot->logs && subjects_are_logs(atlas->summary))
        chart_note(chart, "A log does not tell this.");
    else if (!chart->metric)
        chart_note(chart, "No events were counted.");
    else
        compose_figures(chart);
    for (guint i = 0; i < chart->gaps->len; i++) {
        const Gap *gap = chart->gaps->pdata[i];
        g_autofree char *collectors = label_join(gap->collectors, MAX_NAMED);
        chart_note(chart, "%s for %s: %s.", chart->figures->len ? "Missing" : "No data", collectors,
                   gap->reason);
    }
}

static void add_event_charts(Atlas *atlas, const Plot *plot) {
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    for (guint i = 0; i < atlas->subjects->len; i++) {
        const Trial *trial = g_array_index(atlas->subjects, Subject, i).configuration->settings;
        for (guint e = 0; trial_event(trial, e); e++)
            text_add_once(events, trial_event(trial, e));
    }
    for (guint e = 0; e < MAX(events->len, 1); e++)
        add_chart(atlas, plot, events->len ? events->pdata[e] : NULL);
}

static Styles *styles_of(const Summary *summary) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++)
        text_add_once(names, ((Configuration *)summary->configurations->pdata[i])->gc);
    return styles_new(names);
}

Atlas *atlas_new(const Summary *summary, const Comparison *comparison,
                 const ReportRequest *request) {
    Atlas *atlas = g_new(Atlas, 1);
    *atlas = (Atlas){.summary = summary,
                     .comparison = comparison,
                     .request = request,
                     .subjects = subjects_new(summary, comparison != NULL),
                     .styles = styles_of(summary),
                     .matches = g_hash_table_new(NULL, NULL),
                     .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free)};
    atlas->paper = comparison ? g_ptr_array_new() : paper_runs(atlas->subjects);
    for (guint i = 0; comparison && i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        g_hash_table_insert(atlas->matches, (gpointer)match->other, match);
    }
    for (const Plot *plot = PLOTS; plot < PLOTS + PLOT_COUNT; plot++) {
        if (plot->comparison != (comparison != NULL) ||
            (request->plots && !g_strv_contains((const char *const *)request->plots, plot->group)))
            continue;
        if (!plot->logs && !request->plots && subjects_are_logs(summary))
            continue;
        if (plot->source == SOURCE_EVENTS)
            add_event_charts(atlas, plot);
        else
            add_chart(atlas, plot, NULL);
    }
    return atlas;
}

void atlas_free(Atlas *atlas) {
    g_ptr_array_unref(atlas->charts);
    g_hash_table_unref(atlas->names);
    g_hash_table_unref(atlas->matches);
    styles_free(atlas->styles);
    g_ptr_array_unref(atlas->paper);
    g_array_unref(atlas->subjects);
    g_free(atlas);
}
