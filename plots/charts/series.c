#include "plots/charts/series.h"

#include "plots/catalog/habits.h"
#include "plots/catalog/space_bound.h"
#include "plots/charts/profile.h"
#include "plots/draw/label.h"

#include <math.h>
#include <string.h>

static bool is_estimated(const Configuration *configuration) {
    return trial_is(configuration->settings, "gc_time_estimated");
}

static guint machine_index(const Chart *chart, const Configuration *configuration) {
    guint index = 0;
    g_ptr_array_find_with_equal_func(chart->atlas->summary->machines, configuration->machine,
                                     g_str_equal, &index);
    return index;
}

bool series_admits(const Chart *chart, const Subject *subject) {
    const Configuration *configuration = subject->configuration;
    if (subject_is_log(configuration) && !chart->plot->logs)
        return false;
    if (chart->plot->paper && !paper_run_of(chart->atlas->paper, configuration, NULL))
        return false;
    if (chart->plot->admits && !chart->plot->admits(configuration))
        return false;
    /* A curve over rates has no place for full speed, or for a search. */
    if (chart->plot->along == SETTING_RATE && trial_pace(configuration->settings) != PACE_FIXED)
        return false;
    switch (chart->plot->source) {
    case SOURCE_THROUGHPUT:
        return trial_pace(configuration->settings) == PACE_FULL;
    case SOURCE_HABIT:
        return habits_find_plain(chart->atlas->subjects, subject) != NULL;
    case SOURCE_AVERAGE:
    case SOURCE_MEASURED:
        return !is_estimated(configuration);
    case SOURCE_ESTIMATED:
        return is_estimated(configuration);
    case SOURCE_RATIO:
        return g_hash_table_contains(chart->atlas->matches, configuration);
    default:
        /* A heap that grows is not one more size on a curve of fixed ones. */
        return chart->plot->along != SETTING_HEAP || !configuration->heap_spec ||
               !(strstr(configuration->heap_spec, "..") ||
                 g_str_equal(configuration->heap_spec, "jvm-default"));
    }
}

const char *series_unadmitted(const Chart *chart) {
    if (chart->plot->paper && !chart->atlas->paper->len)
        return chart->plot->needs;
    switch (chart->plot->source) {
    case SOURCE_AVERAGE:
    case SOURCE_MEASURED:
        return "No collector here has a measured GC time.";
    case SOURCE_THROUGHPUT:
        return "Every trial ran on a schedule, which sets its throughput.";
    case SOURCE_ESTIMATED:
        return "No collector here has an estimated GC time.";
    case SOURCE_RATIO:
        return "No configuration matches one in the first folder.";
    default:
        return chart->plot->needs;
    }
}

static Estimate scaled(Estimate estimate, double factor) {
    return (Estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor};
}

Estimate series_value(const Chart *chart, const Subject *subject) {
    const Configuration *configuration = subject->configuration;
    if (chart->plot->source == SOURCE_RATIO)
        return ((Match *)g_hash_table_lookup(chart->atlas->matches, configuration))->ratio;
    /* Raw events are drawn from the trials that have them, so that no pause is hidden. */
    if (!chart->plot->profile && !configuration_competes(configuration))
        return estimate_unknown();
    Estimate median = configuration_estimate(configuration, chart->metric);
    if (chart->plot->source == SOURCE_HABIT) {
        const Configuration *plain =
            habits_find_plain(chart->atlas->subjects, subject)->configuration;
        return configuration_competes(plain)
                   ? stats_ratio(median, configuration_estimate(plain, chart->metric))
                   : estimate_unknown();
    }
    if (chart->plot->source != SOURCE_THROUGHPUT)
        return chart->event ? scaled(median, chart->objects) : median;
    return scaled((Estimate){1 / median.value, 1 / median.high, 1 / median.low},
                  configuration_estimate(configuration, "iterations").value);
}

void series_note_missing(Chart *chart, const Subject *subject) {
    const Configuration *configuration = subject->configuration;
    Status status = configuration_status(configuration);
    g_autofree char *failure = g_strdup_printf("some trials ended as %s", STATUS_NAMES[status]);
    double value = configuration_estimate(configuration, chart->metric).value;
    const char *reason = status != TRIAL_OK ? failure
                         : chart->plot->source == SOURCE_RATIO && chart->why_unlike
                             ? chart->why_unlike
                         : isnan(value) ? configuration_null_reason(configuration, chart->metric)
                         : value > 0    ? "there is nothing to divide it by"
                                        : "zero has no place on a logarithmic axis";
    chart_note_gap(chart, configuration, reason);
}

static Unit value_unit(const Chart *chart) {
    Source source = chart->plot->source;
    return source == SOURCE_THROUGHPUT || source == SOURCE_RATIO || source == SOURCE_HABIT
               ? UNIT_NUMBER
               : metric_find(chart->metric)->unit;
}

static Point point_of(const Chart *chart, double x, Estimate value) {
    bool in_seconds = value_unit(chart) == UNIT_US && chart->plot->y.unit;
    Estimate y = scaled(value, value_unit(chart) == UNIT_BYTES ? 1 / MIB : in_seconds ? 1e-6 : 1);
    if (!isfinite(y.value) || (chart->plot->y.scale == SCALE_LOG && y.value <= 0))
        y = estimate_unknown();
    return (Point){x, y.value, y.low, isfinite(y.high) ? y.high : NAN};
}

static Series *series_for(const Chart *chart, const Configuration *configuration) {
    Series *series =
        series_new(configuration->gc, styles_get(chart->atlas->styles, configuration->gc));
    if (chart->plot->comparison) {
        series->variant = g_strdup(configuration->machine);
        series->variant_order = machine_index(chart, configuration);
    }
    return series;
}

static double count_of(const Trial *trial, const char *event, const char *part) {
    g_autofree char *metric = g_strdup_printf("counters.%s.%s", event, part);
    return trial_number(trial, metric);
}

/* The median over trials of one count over another. */
static Estimate count_ratio(const Configuration *configuration, const char *event, const char *part,
                            const char *per_event, const char *per_part) {
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        double ratio = count_of(trial, event, part) / count_of(trial, per_event, per_part);
        if (isfinite(ratio))
            g_array_append_val(ratios, ratio);
    }
    return ratios->len ? stats_median(&g_array_index(ratios, double, 0), ratios->len)
                       : estimate_unknown();
}

static char *row_text(const Chart *chart, const Configuration *configuration, const Point *point,
                      double value) {
    Status status = configuration_status(configuration);
    if (isnan(point->y))
        return g_strdup(status == TRIAL_OK ? "n/a" : STATUS_NAMES[status]);
    g_autofree char *text = label_quantity(value, value_unit(chart));
    bool estimated = is_estimated(configuration) && metric_find(chart->metric)->rests_on_gc_time;
    bool unsplit = chart->event && value > 0 && isnan(point->low);
    return g_strconcat(text, estimated ? " est." : unsplit ? " all" : "", NULL);
}

static Series *row_new(const Chart *chart, const Configuration *configuration, Estimate value) {
    Series *series = series_for(chart, configuration);
    Point point = point_of(chart, NAN, value);
    if (chart->event) {
        point.low =
            point.y *
            count_ratio(configuration, chart->event, "mutator", chart->event, "total").value;
        point.high = point.y - point.low;
    }
    g_array_append_val(series->points, point);
    series->shown = row_text(chart, configuration, &point, value.value);
    return series;
}

static void add_ipc_parts(const Chart *chart, const Configuration *configuration, GPtrArray *all) {
    static const char *const PARTS[] = {"mutator", "collector"};
    for (guint i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        Series *series =
            row_new(chart, configuration,
                    count_ratio(configuration, "instructions", PARTS[i], "cycles", PARTS[i]));
        series->variant = g_strdup(PARTS[i]);
        series->variant_order = i + 1;
        g_ptr_array_add(all, series);
    }
}

static void add_rows(Chart *chart, const Subject *subject, GPtrArray *all) {
    Estimate value = series_value(chart, subject);
    Series *series = row_new(chart, subject->configuration, value);
    g_ptr_array_add(all, series);
    if (isnan(g_array_index(series->points, Point, 0).y))
        series_note_missing(chart, subject);
    if (chart->plot->source == SOURCE_IPC) {
        series->variant = g_strdup("both");
        if (!isnan(value.value))
            add_ipc_parts(chart, subject->configuration, all);
    }
}

/* Returns whether there was anything to add. */
static bool add_points(Chart *chart, const Configuration *configuration, Profile profile,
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
    if (isnan(series_value(chart, subject).value)) {
        series_note_missing(chart, subject);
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

static void add_published(guint structure, GPtrArray *all) {
    for (guint m = 0; m < PAPER_MACHINES; m++) {
        for (guint jvm = 0; jvm < PAPER_JVMS; jvm++) {
            g_autofree char *name = g_strconcat(PAPER_JVM[jvm], " (published)", NULL);
            Series *series = series_new(name, STYLE_QUOTED);
            Point point = {NAN, PAPER_MACHINE[m].averages[jvm][structure], NAN, NAN};
            g_array_append_val(series->points, point);
            series->quoted = true;
            series->variant = g_strdup(PAPER_MACHINE[m].short_name);
            series->variant_order = m;
            series->shown = label_quantity(point.y, UNIT_NUMBER);
            g_ptr_array_add(all, series);
        }
    }
}

static void add_averages(Chart *chart, const Scene *scene, GPtrArray *all) {
    guint structure = 0;
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Configuration *configuration = ((Subject *)scene->subjects->pdata[i])->configuration;
        const PaperRun *run = paper_run_of(chart->atlas->paper, configuration, &structure);
        if (configuration != run->at[structure][0])
            continue;
        const char *why = NULL;
        g_ptr_array_add(all, row_new(chart, configuration, paper_average(run, structure, &why)));
        if (why)
            chart_note_gap(chart, configuration, why);
    }
    add_published(structure, all);
}

static double curve_x(const Chart *chart, const Subject *subject) {
    const Plot *plot = chart->plot;
    double x = plot->x_metric ? configuration_estimate(subject->configuration, plot->x_metric).value
                              : subject_number(subject, plot->along);
    return plot->along == SETTING_HEAP ? x / MIB : x;
}

/* A point that is missing stays, as a break in the line. */
static void add_curve_point(Chart *chart, const Subject *subject, GPtrArray *all) {
    Series *series = series_for(chart, subject->configuration);
    guint index;
    for (index = 0; index < all->len && series_compare(all->pdata[index], series);)
        index++;
    if (index < all->len)
        series_free(series);
    else
        g_ptr_array_add(all, series);
    Point point = point_of(chart, curve_x(chart, subject), series_value(chart, subject));
    if (isnan(point.y))
        series_note_missing(chart, subject);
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
    if (chart->plot->along == SETTING_HEAP && !chart->plot->x_metric)
        stretch_unbounded(all);
    drop_blank_curves(all);
}

static int series_order(gconstpointer left, gconstpointer right) {
    return series_compare(*(Series *const *)left, *(Series *const *)right);
}

GPtrArray *series_of_scene(Chart *chart, const Scene *scene) {
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    if (chart->plot->source == SOURCE_SPACE_BOUND)
        space_bound_add_curves(chart, scene, all);
    else if (chart->plot->shape == SHAPE_CURVES)
        add_curves(chart, scene, all);
    else if (chart->plot->source == SOURCE_AVERAGE)
        add_averages(chart, scene, all);
    else
        for (guint i = 0; i < scene->subjects->len; i++)
            (chart->plot->profile ? add_profile : add_rows)(chart, scene->subjects->pdata[i], all);
    g_ptr_array_sort(all, series_order);
    return all;
}
