#include "plots/standalone/traces.h"

#include "plots/standalone/sheet.h"

enum { MARKERS_PER_CURVE = 6 };
/* Smaller errors are drawn as this one, since a logarithmic axis has no zero. */
#define LEAST_ERROR_PERCENT 0.01

static double shown_error(ForecastScore score, bool is_signed) {
    if (is_signed || isnan(score.median_absolute_error))
        return score.median_error;
    return fmax(score.median_absolute_error, LEAST_ERROR_PERCENT);
}

/* Of the repetitions of one configuration, the first is drawn. */
static void add_errors(Sheet *sheet, const Sweep *sweep, const SweptTrace *swept, bool is_signed) {
    const Trace *trace = swept->trace;
    guint count = sweep->windows->len, forecasts = 0;
    for (guint w = 0; w < count; w++)
        forecasts += swept->scores[w].forecasts;
    if (forecasts == 0)
        return;
    g_autofree char *panel = g_strjoin(" on ", trace->name, trace->gc, NULL);
    const char *heap = trace->heap ?: "unknown heap";
    Series *curve = sheet_series(sheet, panel, heap, "regression", 0);
    if (curve->points->len > 0)
        return;
    Series *naive = swept->naive.forecasts ? sheet_series(sheet, panel, heap, "naive", 1) : NULL;
    for (guint w = 0; w < count; w++) {
        double window = g_array_index(sweep->windows, guint, w),
               error = shown_error(swept->scores[w], is_signed);
        Point point = {window, error, NAN, w % (count / MARKERS_PER_CURVE + 1) == 0 ? error : NAN};
        g_array_append_val(curve->points, point);
        if (naive)
            series_add(naive, window, shown_error(swept->naive, is_signed));
    }
}

GPtrArray *sweep_figures(const Sweep *sweep) {
    static const Figure MODELS[] = {
        {.name = "forecast-error",
         .title = "Error of forecasts of the next major collection, by heap",
         .fixed = "The median of the absolute errors. Naive repeats the last interval.",
         .shape = SHAPE_PROFILES,
         .x = {"Window (rows of the trace)", SCALE_LOG, NULL},
         .y = {"Error (% of the time to the collection)", SCALE_LOG, NULL}},
        {.name = "forecast-bias",
         .title = "Bias of forecasts of the next major collection, by heap",
         .fixed =
             "The median error: above zero, forecasts are late. Naive repeats the last interval.",
         .shape = SHAPE_PROFILES,
         .x = {"Window (rows of the trace)", SCALE_LOG, NULL},
         .y = {"Error (% of the time to the collection)", SCALE_SIGNED, NULL}},
    };
    GPtrArray *figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free);
    for (size_t m = 0; m < G_N_ELEMENTS(MODELS); m++) {
        g_autoptr(Sheet) sheet = sheet_new();
        for (guint t = 0; t < sweep->traces->len; t++)
            add_errors(sheet, sweep, &g_array_index(sweep->traces, SweptTrace, t),
                       MODELS[m].y.scale == SCALE_SIGNED);
        sheet_add_figures(sheet, &MODELS[m], false, figures);
    }
    return figures;
}

static const char *axis_label(const Diversity *diversity, guint component) {
    g_autofree char *label = g_strdup_printf("PC%u (%.0f%% of the variance)", component + 1,
                                             100 * diversity->variance_share[component]);
    return g_intern_string(label);
}

GPtrArray *diversity_figures(const Diversity *diversity) {
    g_autoptr(Sheet) whole = sheet_new(), grid = sheet_new();
    for (guint i = 0; i < diversity->specimens->len; i++) {
        const Specimen *specimen = &g_array_index(diversity->specimens, Specimen, i);
        const Trace *trace = specimen->trace;
        g_autofree char *name =
            g_strconcat(trace->synthetic ? "synthetic " : "", trace->name, NULL);
        g_autofree char *cell =
            g_strjoin(" at ", trace->gc ?: "unknown collector", trace->heap, NULL);
        series_add(sheet_series(whole, "", name, NULL, 0), specimen->scores[0],
                   specimen->scores[1]);
        series_add(sheet_series(grid, cell, name, NULL, 0), specimen->scores[0],
                   specimen->scores[1]);
    }
    Figure model = {
        .name = "diversity",
        .title = "How the traces differ",
        .fixed = "A mark for each trace: the nearer two are, the more alike.",
        .shape = SHAPE_SCATTER,
        .x = {axis_label(diversity, 0), SCALE_SIGNED, NULL},
        .y = {axis_label(diversity, 1), SCALE_SIGNED, NULL},
    };
    GPtrArray *figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free);
    sheet_add_figures(whole, &model, true, figures);
    model.name = "diversity-grid";
    model.title = "How the traces differ, by collector and heap";
    sheet_add_figures(grid, &model, true, figures);
    return figures;
}
