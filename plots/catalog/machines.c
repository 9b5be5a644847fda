/* These plots are of whole machines: their speeds, and the latency of their memory. */
#include "plots/charts/chart.h"
#include "plots/draw/label.h"
#include "results/output/machines_text.h"

#include <math.h>

static Styles *machine_styles(const Results *results) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint f = 0; f < results->folders->len; f++)
        g_ptr_array_add(names, ((Folder *)results->folders->pdata[f])->name);
    return styles_new(names);
}

typedef struct {
    GPtrArray *series;
    GPtrArray *names; /* of the rows so far, which gives each its place */
    const Standpoint *machine;
    guint order;
    Style style;
    bool names_machines;
} Rows;

/* Takes the name. */
static void add_row(Rows *rows, char *name, Estimate speed) {
    g_autofree char *owned = name;
    if (!(speed.value > 0))
        return;
    Series *series = series_new(owned, rows->style);
    series->place = text_add_once(rows->names, series->collector);
    series->variant = rows->names_machines ? g_strdup(rows->machine->folder->name) : NULL;
    series->variant_order = rows->order;
    g_autofree char *ratio = text_ratio((Estimate){speed.value, NAN, NAN});
    series->shown = g_strconcat(ratio, "×", NULL);
    g_array_append_val(series->points, ((Point){NAN, speed.value, speed.low, speed.high}));
    Origin origin = {{[FACET_MACHINE] = g_intern_string(rows->machine->folder->name)}, NULL};
    g_array_append_val(series->origins, origin);
    g_ptr_array_add(rows->series, series);
}

static void add_collectors(Rows *rows, Chart *chart) {
    /* This leaves room for every built-in collector and JVM. */
    enum { MOST_COLLECTORS = 32 };
    const GArray *gains = rows->machine->gains;
    for (guint i = 0; i < MIN(gains->len, MOST_COLLECTORS); i++) {
        const Gain *gain = &g_array_index(gains, Gain, i);
        add_row(rows, gain_name(chart->set->summary, gain->gc, gain->threads_spec), gain->total);
    }
    if (gains->len > MOST_COLLECTORS)
        chart_note(chart,
                   "For %s, the figure has the first %d of %u rows of collectors. The table "
                   "of each collector's speed has them all.",
                   rows->machine->folder->name, MOST_COLLECTORS, gains->len);
}

static void add_machine(Rows *rows, Chart *chart, const Standpoint *first) {
    static const ProbeId SHOWN[] = {PROBE_CLOCK, PROBE_CACHE_LATENCY, PROBE_LATENCY, PROBE_COPY,
                                    PROBE_COPY_ALL};
    const Standpoint *machine = rows->machine;
    if (!(machine->speed.value > 0))
        return;
    add_row(rows, g_strdup(machine->is_of_scores ? "SCORE, all threads" : "ALL THE WORK"),
            machine->speed);
    add_row(rows, g_strdup("SCORE, one thread"), machine->one_thread_speed);
    for (guint i = 0; machine->is_of_scores && i < machine->score.part_count; i++)
        add_row(rows, g_strconcat(machine->score.parts[i].name, ", one thread", NULL),
                stats_ratio(machine->score.parts[i].sides[SCORE_ONE_THREAD],
                            first->score.parts[i].sides[SCORE_ONE_THREAD]));
    if (!machine->is_of_scores)
        add_collectors(rows, chart);
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++)
        add_row(rows, g_strconcat("probe: ", PROBE_KINDS[SHOWN[i]].title, NULL),
                (Estimate){probe_gain(first->folder, machine->folder, SHOWN[i]), NAN, NAN});
}

static Figure *compose_overview(Chart *chart) {
    const Summary *summary = chart->set->summary;
    g_autoptr(GArray) standpoints = standpoints_new(chart->set->comparison);
    g_autoptr(Styles) styles = machine_styles(summary->results);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new(), sentences = machines_sentences(standpoints);
    const Standpoint *first = &g_array_index(standpoints, Standpoint, 0);
    for (guint f = 1; f < standpoints->len; f++) {
        const Standpoint *each = &g_array_index(standpoints, Standpoint, f);
        add_machine(&(Rows){series, names, each, f - 1, styles_get(styles, each->folder->name),
                            standpoints->len > 2},
                    chart, first);
    }
    if (series->len == 0)
        return NULL;
    g_free(chart->y_label);
    chart->y_label =
        standpoints->len == 2
            ? g_strdup_printf("Speed of %s over that of %s", first[1].folder->name,
                              first->folder->name)
            : g_strdup_printf("Speed over that of %s (more is faster)", first->folder->name);
    Figure *figure =
        figure_new(chart->name, sentences->pdata[0], chart->plot->reading, SHAPE_RATIOS,
                   (PlotAxis){0}, (PlotAxis){chart->y_label, SCALE_LOG, NULL});
    figure_add_panel(figure, &(Panel){"", "", series, 0});
    return figure;
}

static Series *curve_of(const Folder *folder, Style style, bool of_huge_pages) {
    const json_t *curve = json_object_get(folder_probes(folder), "latency_curve");
    Series *series = series_new(folder->name, style);
    series->variant = g_strdup(of_huge_pages ? "huge pages" : "small pages");
    series->variant_order = of_huge_pages;
    Origin origin = {{[FACET_MACHINE] = g_intern_string(folder->machine)}, NULL};
    g_array_append_val(series->origins, origin);
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *at = json_array_get(curve, i);
        Point point = {json_number_value(json_object_get(at, "bytes")),
                       json_number_value(json_object_get(at, of_huge_pages ? "huge_pages_ns"
                                                                           : "small_pages_ns")) /
                           1e9,
                       NAN, NAN};
        if (point.x > 0 && point.y > 0)
            g_array_append_val(series->points, point);
    }
    return series;
}

static Figure *compose_latency(Chart *chart) {
    const Results *results = chart->set->summary->results;
    g_autoptr(Styles) styles = machine_styles(results);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint i = 0; i < 2 * results->folders->len; i++) {
        const Folder *folder = results->folders->pdata[i / 2];
        g_ptr_array_add(all, curve_of(folder, styles_get(styles, folder->name), i % 2));
        if (((Series *)all->pdata[all->len - 1])->points->len == 0)
            g_ptr_array_set_size(all, (gint)all->len - 1);
    }
    if (all->len == 0)
        return NULL;
    const Plot *plot = chart->plot;
    Figure *figure =
        figure_new(chart->name, chart->title, plot->reading, SHAPE_CURVES, plot->x, plot->y);
    figure_add_panel(figure, &(Panel){"", "", all, 0});
    return figure;
}

const Plot MACHINE_OVERVIEW_PLOTS[] = {
    {.group = "overview",
     .name = "overview",
     .title = "The comparison in one figure",
     .compose = compose_overview,
     .reading = "Whiskers: 95% intervals. A probe is one measurement of the machine itself.",
     .needs = "It needs wall times of the same work, without --baseline."},
    {0},
};

const Plot MEMORY_LATENCY_PLOTS[] = {
    {.group = "memory-latency",
     .name = "memory-latency",
     .title = "Latency of the machine's memory",
     .compose = compose_latency,
     .x = {"Working set", SCALE_LOG, "B"},
     .y = {"Time of one load", SCALE_LOG, "s"},
     .reading = "Dependent loads at random, on one core.",
     .about = "Each step up is a cache that the working set has outgrown. The gap between the two "
              "kinds of page is the cost of "
              "translating addresses.",
     .needs = "It needs the probes, which a suite or --probe on takes."},
    {0},
};
