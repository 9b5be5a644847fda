/* This plot shows how the collectors rank in time, memory and pauses, over all the work. */
#include "plots/charts/chart.h"

#include "results/base/text.h"

#include <math.h>

static Series *row_of(const Chart *chart, const Standing *standing, const char *machine) {
    Series *series = series_new(standing->gc, styles_get(chart->set->styles, standing->gc));
    Estimate ratio = standing->ratio;
    g_autofree char *text = text_ratio((Estimate){ratio.value, NAN, NAN});
    series->shown = g_strconcat(text, "×", NULL);
    g_array_append_val(series->points, ((Point){NAN, ratio.value, ratio.low,
                                                isfinite(ratio.high) ? ratio.high : NAN}));
    Origin origin = {
        {[FACET_GC] = g_intern_string(standing->gc), [FACET_MACHINE] = g_intern_string(machine)},
        "all the work"};
    g_array_append_val(series->origins, origin);
    return series;
}

static void add_panel(const Chart *chart, Figure *figure, const char *machine,
                      const Field *metric) {
    const Summary *summary = chart->set->summary;
    g_autoptr(Overall) overall = summary_overall(summary, machine, metric);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint i = 0; i < overall->standings->len; i++) {
        const Standing *standing = &g_array_index(overall->standings, Standing, i);
        if (standing->ratio.value > 0 && isfinite(standing->ratio.value))
            g_ptr_array_add(rows, row_of(chart, standing, machine));
    }
    if (rows->len > 1)
        figure_add_panel(figure, &(Panel){(char *)metric_title(metric),
                                          summary->machines->len > 1 ? (char *)machine : "", rows,
                                          figure->panels->len});
}

/* Trials at their minimum heaps ran in different heaps, so their other measures rank nothing. */
static Figure *compose(Chart *chart) {
    enum { MOST_MACHINES = 6 };
    const Summary *summary = chart->set->summary;
    const Plot *plot = chart->plot;
    g_free(chart->y_label);
    chart->y_label = g_strdup_printf("Times that of %s (less is better)",
                                     summary->baseline ? "the baseline" : "the best");
    g_autoptr(Figure) figure = figure_new(chart->name, chart->title, plot->reading, SHAPE_RATIOS,
                                          plot->x, (PlotAxis){chart->y_label, SCALE_LOG, NULL});
    figure->period = 3;
    for (guint m = 0; m < MIN(summary->machines->len, MOST_MACHINES); m++) {
        const char *machine = summary->machines->pdata[m];
        guint before = figure->panels->len;
        add_panel(chart, figure, machine, FIELD(min_heap_bytes));
        if (figure->panels->len > before)
            continue;
        add_panel(chart, figure, machine, FIELD(wall_s));
        add_panel(chart, figure, machine, FIELD(peak_rss_bytes));
        add_panel(chart, figure, machine, FIELD(pause_max_ms));
    }
    if (summary->machines->len > MOST_MACHINES)
        chart_note(chart, "The figure has the first %d of %u machines. The tables have them all.",
                   MOST_MACHINES, summary->machines->len);
    figure->period = MIN(figure->period, figure->panels->len);
    return figure->panels->len ? g_steal_pointer(&figure) : NULL;
}

const Plot OVERVIEW_PLOTS[] = {
    {.group = "overview",
     .name = "overview",
     .title = "Time, memory and pauses",
     .compose = compose,
     .reading = "Geometric means over the cases that all finished. Whiskers: 95% intervals. A "
                "malloc has no pauses.",
     .needs = "It needs two collectors that finished the same work."},
    {0},
};
