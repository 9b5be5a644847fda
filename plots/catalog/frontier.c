/* This plot shows what a collector's speed costs in pauses and in memory. */
#include "plots/catalog/throughput.h"
#include "plots/charts/profile.h"
#include "plots/charts/series.h"

#include <math.h>

static double longest_pause_s(const Subject *subject) {
    double ms = configuration_estimate(subject->configuration, FIELD(pause_max_ms)).value;
    return ms > 0 ? ms / 1e3 : NAN;
}

static Point place_of(const Series *series) {
    return g_array_index(series->points, Point, 0);
}

static void add_point(Series *series, Point point) {
    g_array_append_val(series->points, point);
}

/* A collector is on the frontier unless another is as good in both ways, and better in one. Its
 * step leads to the next one there, which is the faster one with the shortest pauses. */
static void add_step(Series *series, const GPtrArray *all, double last_x) {
    Point own = place_of(series), next = {INFINITY, own.y, NAN, NAN};
    for (guint i = 0; i < all->len; i++) {
        Point other = place_of(all->pdata[i]);
        if ((other.x <= own.x && other.y > own.y) || (other.x < own.x && other.y >= own.y))
            return;
        if (other.y > own.y && other.x < next.x)
            next = (Point){other.x, other.y, NAN, NAN};
    }
    next.x = fmin(next.x, last_x);
    add_point(series, (Point){next.x, own.y, NAN, NAN});
    add_point(series, next);
}

static void add_places(Chart *chart, const Scene *scene, GPtrArray *all) {
    g_autoptr(GPtrArray) level = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    double first_x = NAN, last_x = NAN;
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *subject = scene->subjects->pdata[i];
        double x = longest_pause_s(subject), y = chart_value(chart, subject).value;
        if (isnan(y)) {
            chart_note_missing(chart, subject);
            continue;
        }
        Series *series = series_row(chart, subject->configuration, chart_value(chart, subject));
        g_array_index(series->points, Point, 0) = (Point){x, y, y, NAN};
        g_free(series->shown);
        series->shown = g_strdup_printf(
            "%.0fM",
            configuration_estimate(subject->configuration, FIELD(peak_rss_bytes)).value / MIB);
        g_ptr_array_add(isnan(x) ? level : all, series);
        first_x = fmin(first_x, x);
        last_x = fmax(last_x, x);
    }
    if (all->len < 2) {
        g_ptr_array_set_size(all, 0);
        return;
    }
    for (guint i = 0; i < all->len; i++)
        add_step(all->pdata[i], all, last_x);
    /* The markers of the level lines stand apart, to the left of all others. */
    for (double x = first_x; level->len > 0;) {
        Series *series = g_ptr_array_steal_index(level, level->len - 1);
        double y = place_of(series).y;
        x /= pow(fmax(last_x / first_x, 10), 0.15);
        g_array_index(series->points, Point, 0) = (Point){x, y, y, y};
        add_point(series, (Point){last_x, y, NAN, y});
        g_ptr_array_add(all, series);
    }
}

const Plot FRONTIER_PLOTS[] = {
    {.group = "frontier",
     .name = "frontier",
     .title = "Speed against the longest pause",
     .shape = SHAPE_FRONTIER,
     .max_panels = FEW_PANELS,
     OF_THROUGHPUT,
     .x = {"Longest pause", SCALE_LOG, "s"},
     .y = {.label = "Iterations per second", .scale = SCALE_LINEAR},
     .add_series = add_places,
     .reading = "Medians, with peak RSS below each. Grey steps: the frontier. A dashed line has no "
                "pauses, wherever its marker is.",
     .about = "Nearer the upper left corner is better. A collector is on the frontier if no other "
              "is both faster and paused for less. The longest pause includes any time for which "
              "the system took the CPU away.",
     .needs = "It needs two collectors that pause, on one piece of work."},
    {0},
};
