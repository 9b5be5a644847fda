#include "plots/charts/series.h"

#include "plots/charts/profile.h"
#include "plots/draw/label.h"

#include <math.h>
#include <string.h>

static guint machine_index(const Chart *chart, const Configuration *configuration) {
    guint index = 0;
    g_ptr_array_find_with_equal_func(chart->set->summary->machines, configuration->machine,
                                     g_str_equal, &index);
    return index;
}

static Unit value_unit(const Chart *chart) {
    return chart->plot->value ? UNIT_NUMBER : chart->metric->unit;
}

static Point point_of(const Chart *chart, double x, Estimate value) {
    Unit unit = value_unit(chart);
    Estimate y =
        estimate_scaled(value, unit == UNIT_BYTES               ? 1 / MIB
                               : unit > UNIT_S && chart->y_unit ? pow(1000, UNIT_S - (int)unit)
                                                                : 1);
    if (!isfinite(y.value) || (chart->plot->y.scale == SCALE_LOG && y.value <= 0))
        y = estimate_unknown();
    return (Point){x, y.value, y.low, isfinite(y.high) ? y.high : NAN};
}

static Series *series_for(const Chart *chart, const Configuration *configuration) {
    Series *series =
        series_new(configuration->gc, styles_get(chart->set->styles, configuration->gc));
    Origin origin = subject_origin(chart->set->summary, configuration);
    g_array_append_val(series->origins, origin);
    if (chart->set->comparison) {
        series->variant = g_strdup(configuration->machine);
        series->variant_order = machine_index(chart, configuration);
    }
    return series;
}

static char *row_text(const Chart *chart, const Configuration *configuration, const Point *point,
                      double value) {
    Status status = configuration_status(configuration);
    if (isnan(point->y))
        return g_strdup(status == TRIAL_OK ? "n/a" : STATUS_NAMES[status]);
    g_autofree char *text = label_quantity(value, value_unit(chart));
    bool estimated = (chart->metric->needs & NEEDS_GC_TIME) &&
                     trial_is(configuration->settings, FIELD(gc_time_estimated));
    return g_strconcat(text, estimated ? " est." : "", NULL);
}

Series *series_row(const Chart *chart, const Configuration *configuration, Estimate value) {
    Series *series = series_for(chart, configuration);
    Point point = point_of(chart, NAN, value);
    g_array_append_val(series->points, point);
    series->shown = row_text(chart, configuration, &point, value.value);
    return series;
}

Series *series_add_row(Chart *chart, const Subject *subject, GPtrArray *all) {
    Series *series = series_row(chart, subject->configuration, chart_value(chart, subject));
    g_ptr_array_add(all, series);
    if (isnan(g_array_index(series->points, Point, 0).y))
        chart_note_missing(chart, subject);
    return series;
}

/* Returns whether there was anything to add. */
static bool add_points(Chart *chart, const Configuration *configuration, Profile *profile,
                       GPtrArray *all, GError **error) {
    Series *series = series_for(chart, configuration);
    bool drawn = profile(configuration, series, error) && series->points->len;
    if (profile == chart->plot->stall_profile) {
        series->variant = g_strdup("stalls");
        series->variant_order = 1;
    }
    if (drawn)
        g_ptr_array_add(all, series);
    else
        series_free(series);
    return drawn;
}

static void add_profile(Chart *chart, const Subject *subject, GPtrArray *all) {
    const Configuration *configuration = subject->configuration;
    if (isnan(chart_value(chart, subject).value)) {
        chart_note_missing(chart, subject);
        return;
    }
    const Plot *plot = chart->plot;
    g_autoptr(GError) error = NULL;
    bool drawn = add_points(chart, configuration, plot->profile, all, &error);
    if (plot->stall_profile && !error)
        drawn |= add_points(chart, configuration, plot->stall_profile, all, &error);
    if (error || !drawn)
        chart_note_gap(chart, configuration, error ? error->message : plot->blank);
}

static double curve_x(const Chart *chart, const Subject *subject) {
    const Plot *plot = chart->plot;
    double x = plot->x_metric ? configuration_estimate(subject->configuration, plot->x_metric).value
                              : subject_number(subject, plot->along);
    return plot->along == FIELD(heap_spec) ? x / MIB : x;
}

/* A point that is missing stays, as a break in the line. */
static void add_curve_point(Chart *chart, const Subject *subject, GPtrArray *all) {
    Series *series = series_for(chart, subject->configuration);
    guint index;
    for (index = 0; index < all->len && series_compare(all->pdata[index], series);)
        index++;
    if (index < all->len) {
        g_array_append_vals(((Series *)all->pdata[index])->origins, series->origins->data, 1);
        series_free(series);
    } else {
        g_ptr_array_add(all, series);
    }
    Point point = point_of(chart, curve_x(chart, subject), chart_value(chart, subject));
    if (isnan(point.y))
        chart_note_missing(chart, subject);
    g_array_append_val(((Series *)all->pdata[index])->points, point);
}

/* A collector with no heap limit has no x of its own: it becomes a level line across the rest. */
static void stretch_unbounded(GPtrArray *all) {
    double least = NAN, most = NAN;
    for (guint s = 0; s < all->len; s++) {
        const GArray *points = ((Series *)all->pdata[s])->points;
        least = fmin(least, g_array_index(points, Point, 0).x);
        most = fmax(most, g_array_index(points, Point, points->len - 1).x);
    }
    for (guint s = 0; s < all->len; s++) {
        GArray *points = ((Series *)all->pdata[s])->points;
        Point end = g_array_index(points, Point, 0);
        if (points->len == 1 && isnan(end.x)) {
            g_array_index(points, Point, 0).x = least;
            end.x = most;
            g_array_append_val(points, end);
        }
    }
}

static void drop_blank_curves(GPtrArray *all) {
    for (guint s = all->len; s-- > 0;) {
        const GArray *points = ((Series *)all->pdata[s])->points;
        bool drawn = false;
        for (guint i = 0; i < points->len; i++)
            drawn |=
                !isunordered(g_array_index(points, Point, i).x, g_array_index(points, Point, i).y);
        if (!drawn)
            g_ptr_array_remove_index(all, s);
    }
}

static int along_order(gconstpointer left, gconstpointer right, gpointer plot) {
    double a = fmax(subject_number(*(Subject *const *)left, ((Plot *)plot)->along), 0);
    double b = fmax(subject_number(*(Subject *const *)right, ((Plot *)plot)->along), 0);
    return (a > b) - (a < b);
}

static void add_curves(Chart *chart, const Scene *scene, GPtrArray *all) {
    g_ptr_array_sort_with_data(scene->subjects, along_order, (gpointer)chart->plot);
    for (guint i = 0; i < scene->subjects->len; i++)
        add_curve_point(chart, scene->subjects->pdata[i], all);
    if (chart->plot->along == FIELD(heap_spec) && !chart->plot->x_metric)
        stretch_unbounded(all);
    drop_blank_curves(all);
}

static int series_order(gconstpointer left, gconstpointer right) {
    return series_compare(*(Series *const *)left, *(Series *const *)right);
}

GPtrArray *series_of_scene(Chart *chart, const Scene *scene) {
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    if (chart->plot->add_series)
        chart->plot->add_series(chart, scene, all);
    else if (chart->plot->shape == SHAPE_CURVES)
        add_curves(chart, scene, all);
    else if (chart->plot->profile)
        for (guint i = 0; i < scene->subjects->len; i++)
            add_profile(chart, scene->subjects->pdata[i], all);
    else
        for (guint i = 0; i < scene->subjects->len; i++)
            series_add_row(chart, scene->subjects->pdata[i], all);
    g_ptr_array_sort(all, series_order);
    return all;
}
