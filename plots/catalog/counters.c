/* These plots show counted events for each object allocated, and instructions per cycle. */
#include "plots/charts/chart.h"
#include "plots/charts/series.h"

#include <math.h>

/* Rare events are counted per thousand or million objects, so that they read as plain numbers. */
static void describe_event(Chart *chart) {
    const char *event = chart->event;
    if (!event)
        return;
    chart->metric = metric_per_object(event);
    chart->title = g_strdup_printf("%s: %s", chart->plot->title, event);
    double most = 0;
    for (guint i = 0; i < chart->set->subjects->len; i++) {
        const Subject *subject = &g_array_index(chart->set->subjects, Subject, i);
        most = fmax(most, configuration_estimate(subject->configuration, chart->metric).value);
    }
    chart->objects = most < 0.01 ? 1e6 : most < 1 ? 1e3 : 1;
    chart->y_label = g_strdup_printf("%s per %s", event,
                                     most < 0.01 ? "million objects"
                                     : most < 1  ? "thousand objects"
                                                 : "object");
}

static Estimate per_objects(const Chart *chart, const Subject *subject) {
    return estimate_scaled(chart_median(chart, subject), chart->objects);
}

/* Returns the median, over the trials, of the ratio of two counts. */
static Estimate count_ratio(const Configuration *configuration, const Field *count,
                            const Field *per) {
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        double ratio = trial_number(trial, count) / trial_number(trial, per);
        if (isfinite(ratio))
            g_array_append_val(ratios, ratio);
    }
    return ratios->len ? stats_median(&g_array_index(ratios, double, 0), ratios->len)
                       : estimate_unknown();
}

/* A row's `low` is the mutator's part of the count, and its `high` is the collector's. */
static void add_split_rows(Chart *chart, const Scene *scene, GPtrArray *all) {
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *subject = scene->subjects->pdata[i];
        Series *series = series_add_row(chart, subject, all);
        Point *point = &g_array_index(series->points, Point, 0);
        point->low = point->y * count_ratio(subject->configuration,
                                            metric_of_counter(chart->event, PART_MUTATOR),
                                            metric_of_counter(chart->event, PART_TOTAL))
                                    .value;
        point->high = point->y - point->low;
        if (point->y > 0 && isnan(point->low)) {
            g_autofree char *count = series->shown;
            series->shown = g_strconcat(count, " all", NULL);
        }
    }
}

static void add_ipc_rows(Chart *chart, const Scene *scene, GPtrArray *all) {
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *subject = scene->subjects->pdata[i];
        series_add_row(chart, subject, all)->variant = g_strdup("both");
        for (Part part = 0; part < PART_TOTAL && !isnan(chart_value(chart, subject).value);
             part++) {
            Series *series = series_row(chart, subject->configuration,
                                        count_ratio(subject->configuration,
                                                    metric_of_counter("instructions", part),
                                                    metric_of_counter("cycles", part)));
            series->variant = g_strdup(PART_NAMES[part]);
            series->variant_order = part + 1;
            g_ptr_array_add(all, series);
        }
    }
}

#define EVENTS                                                                                     \
    .group = "counters", .name = "counters", .title = "Counters", .shape = SHAPE_SPLITS,           \
    .max_panels = FEW_PANELS, .per_event = true, .describe = describe_event, .value = per_objects, \
    .add_series = add_split_rows,                                                                  \
    .reading = "Medians. Filled: the mutator, with all of malloc. Hollow: the collector.",         \
    .about = "Events for each object allocated, which helps to explain a difference in time."
#define IPC                                                                                        \
    .group = "counters", .name = "ipc", .title = "Instructions per cycle", .shape = SHAPE_BARS,    \
    .max_panels = FEW_PANELS, .metric = FIELD(ipc), .reading = "Medians.",                         \
    .y = {.label = "Instructions per cycle"}

const Plot COUNTER_PLOTS[] = {{EVENTS}, {IPC, .add_series = add_ipc_rows}, {0}};
/* In a comparison, a collector has a row for each folder, so IPC is not split into parts. */
const Plot COMPARED_COUNTER_PLOTS[] = {{EVENTS}, {IPC}, {0}};
