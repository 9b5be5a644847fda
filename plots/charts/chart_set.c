#include "plots/charts/chart_set.h"

#include "plots/charts/compose.h"
#include "plots/draw/layout.h"
#include "results/base/text.h"

static void note_crowding(Chart *chart) {
    static const char CROWDED[] =
        "is crowded at this size: choose fewer collectors with --gc, or give --size a width alone";
    const ReportRequest *request = chart->set->request;
    for (guint i = 0; i < chart->figures->len; i++) {
        const Figure *figure = chart->figures->pdata[i];
        g_autoptr(Layout) layout = layout_new(figure, &request->size);
        if (layout->fits)
            continue;
        chart_note(chart, "The saved figure %s.", CROWDED);
        if (request->warn)
            request->warn("the figure %s %s", figure->name, CROWDED);
        return;
    }
}

static void add_chart(ChartSet *set, const Plot *plot, const char *event) {
    Chart *chart = chart_new(set, plot, event);
    g_ptr_array_add(set->charts, chart);
    Figure *own = plot->compose ? plot->compose(chart) : NULL;
    if (own)
        g_ptr_array_add(chart->figures, own);
    else if (plot->compose)
        chart_note(chart, "%s", plot->needs);
    else if (set->subjects->len == 0)
        chart_note(chart, "Every trial was skipped, or ran with --verify or --stress.");
    else if (!plot->logs && subjects_are_logs(set->summary))
        chart_note(chart, "A log does not tell this.");
    else if (!chart->metric)
        chart_note(chart, "No events were counted.");
    else
        compose_figures(chart);
    note_crowding(chart);
    chart_finish_notes(chart);
}

static void add_charts(ChartSet *set, const Plot *plot) {
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    for (guint i = 0; plot->per_event && i < set->subjects->len; i++) {
        const Trial *trial = g_array_index(set->subjects, Subject, i).configuration->settings;
        for (guint e = 0; trial_event(trial, e); e++)
            text_add_once(events, trial_event(trial, e));
    }
    for (guint e = 0; e < MAX(events->len, 1); e++)
        add_chart(set, plot, events->len ? events->pdata[e] : NULL);
}

static Styles *styles_of(const Summary *summary) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++)
        text_add_once(names, ((Configuration *)summary->configurations->pdata[i])->gc);
    return styles_new(names);
}

static bool applies(const Plot *plot, const ChartSet *set) {
    bool has_commands = false;
    for (guint i = 0; i < set->subjects->len; i++)
        has_commands |= subject_is_command(g_array_index(set->subjects, Subject, i).configuration);
    return (plot->logs || !subjects_are_logs(set->summary)) && (!plot->commands || has_commands);
}

ChartSet *chart_set_new(const Plot *const *plots, const Summary *summary,
                        const Comparison *comparison, const ReportRequest *request) {
    ChartSet *set = g_new(ChartSet, 1);
    *set = (ChartSet){.summary = summary,
                      .comparison = comparison,
                      .request = request,
                      .subjects = subjects_new(summary, comparison != NULL),
                      .styles = styles_of(summary),
                      .matches = g_hash_table_new(NULL, NULL),
                      .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free)};
    set->paper = comparison ? g_ptr_array_new() : paper_runs(set->subjects);
    for (guint i = 0; comparison && i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        g_hash_table_insert(set->matches, (gpointer)match->other, match);
    }
    for (; *plots; plots++)
        for (const Plot *plot = *plots; plot->name; plot++)
            if (request->plots ? g_strv_contains((const char *const *)request->plots, plot->group)
                               : applies(plot, set))
                add_charts(set, plot);
    return set;
}

void chart_set_free(ChartSet *set) {
    g_ptr_array_unref(set->charts);
    g_hash_table_unref(set->names);
    g_hash_table_unref(set->matches);
    styles_free(set->styles);
    g_ptr_array_unref(set->paper);
    g_array_unref(set->subjects);
    g_free(set);
}
