/* This plot shows the heap that a real-time collector needs for each promised utilisation. */
#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "results/base/values.h"

#include <math.h>

static double utilization_of(const Subject *subject) {
    return trial_number(subject->configuration->settings, FIELD(promised_utilization));
}

static bool keeps_promise(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    const Configuration *configuration = subject->configuration;
    return g_strcmp0(configuration->heap_spec, HEAP_SPEC_PROMISE) == 0 &&
           trial_json(configuration->settings, FIELD(promised_utilization));
}

static int by_utilization(gconstpointer left, gconstpointer right) {
    double a = utilization_of(*(Subject *const *)left),
           b = utilization_of(*(Subject *const *)right);
    return (a > b) - (a < b);
}

static Series *curve_of(GPtrArray *all, const char *design, Style style, guint order) {
    for (guint i = 0; i < all->len; i++) {
        Series *series = all->pdata[i];
        if (g_str_equal(series->collector, design) && series->variant_order == order)
            return series;
    }
    Series *series = series_new(design, style);
    series->variant = g_strdup(order ? "predicted" : "measured");
    series->variant_order = order;
    g_ptr_array_add(all, series);
    return series;
}

/* Collectors that differ only in utilisation share two curves: measured and predicted. */
static void add_curves(Chart *chart, const Scene *scene, GPtrArray *all) {
    static const Field *const METRICS[] = {FIELD(min_heap_bytes), FIELD(predicted_heap_bytes)};
    g_ptr_array_sort(scene->subjects, by_utilization);
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *subject = scene->subjects->pdata[i];
        const Configuration *configuration = subject->configuration;
        if (isnan(chart_value(chart, subject).value)) {
            chart_note_missing(chart, subject);
            continue;
        }
        g_autofree char *design =
            value_spec_without(configuration->gc, (const char *[]){"utilization", NULL});
        for (guint m = 0; m < G_N_ELEMENTS(METRICS); m++) {
            Estimate bytes = configuration_estimate(configuration, METRICS[m]);
            Point point = {utilization_of(subject), bytes.value / MIB, NAN, NAN};
            Style style = styles_get(chart->set->styles, configuration->gc);
            g_array_append_val(curve_of(all, design, style, m)->points, point);
        }
    }
}

const Plot SPACE_BOUND_PLOTS[] = {
    {.group = "space-bound",
     .name = "space-bound",
     .title = "Heap against promised utilisation",
     .shape = SHAPE_CURVES,
     .max_panels = FEW_PANELS,
     .metric = FIELD(min_heap_bytes),
     .admits = keeps_promise,
     .add_series = add_curves,
     .x = {.label = "Promised utilisation", .scale = SCALE_SHARE},
     .y = {.label = "Heap (MiB)"},
     .reading =
         "Measured: the smallest with no fallback, to 2%. Predicted: the live size, and what "
         "is allocated during one cycle.",
     .about = "The more time mutators are promised, the longer a cycle lasts and the more they "
              "allocate in it. The prediction leaves out that this outlives the cycle.",
     .needs = "It needs gcstress minheap --keep-promise, with metronome at several utilizations."},
    {0},
};
