#include "plots/catalog/space_bound.h"

#include "plots/charts/profile.h"
#include "plots/charts/series.h"

#include <math.h>

static double utilization_of(const Subject *subject) {
    return trial_number(subject->configuration->settings, "promised_utilization");
}

bool space_bound_admits(const Configuration *configuration) {
    return g_strcmp0(configuration->heap_spec, HEAP_SPEC_PROMISE) == 0 &&
           trial_json(configuration->settings, "promised_utilization");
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

void space_bound_add_curves(Chart *chart, const Scene *scene, GPtrArray *all) {
    static const char *const METRICS[] = {"min_heap_bytes", "predicted_heap_bytes"};
    g_autoptr(GRegex) option = g_regex_new(":\\s*utilization\\s*=[^:]*", G_REGEX_CASELESS, 0, NULL);
    g_ptr_array_sort(scene->subjects, by_utilization);
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *subject = scene->subjects->pdata[i];
        const Configuration *configuration = subject->configuration;
        if (isnan(series_value(chart, subject).value)) {
            series_note_missing(chart, subject);
            continue;
        }
        g_autofree char *design =
            g_regex_replace_literal(option, configuration->gc, -1, 0, "", 0, NULL);
        for (guint m = 0; m < G_N_ELEMENTS(METRICS); m++) {
            Estimate bytes = configuration_estimate(configuration, METRICS[m]);
            Point point = {utilization_of(subject), bytes.value / MIB, NAN, NAN};
            Style style = styles_get(chart->atlas->styles, configuration->gc);
            g_array_append_val(curve_of(all, design, style, m)->points, point);
        }
    }
}
