#include "results/traces/sweep.h"

#include "results/output/page.h"
#include "results/output/rows.h"

/* With more windows than this, the table shows only the best one. */
enum { MOST_WINDOWS_SHOWN = 12 };

static void swept_clear(gpointer data) {
    trace_free(((SweptTrace *)data)->trace);
    g_free(((SweptTrace *)data)->scores);
}

Sweep *sweep_new(bool each) {
    Sweep *self = g_new(Sweep, 1);
    *self = (Sweep){g_array_new(FALSE, FALSE, sizeof(guint)),
                    g_array_new(FALSE, FALSE, sizeof(SweptTrace)), json_array(), each};
    g_array_set_clear_func(self->traces, swept_clear);
    return self;
}

void sweep_free(Sweep *self) {
    g_array_unref(self->windows);
    g_array_unref(self->traces);
    json_decref(self->rows);
    g_free(self);
}

static guint window_at(const Sweep *self, guint index) {
    return g_array_index(self->windows, guint, index);
}

static void add_row(Sweep *self, const Trace *trace, guint window, json_t *values) {
    json_t *row = trace_describe(trace);
    const char *method = window == WINDOW_NAIVE  ? "naive"
                         : window == WINDOW_AUTO ? "auto"
                                                 : "regression";
    json_object_set_new(row, "method", json_string(method));
    json_object_set_new(row, "window", rows_number(window > WINDOW_AUTO ? (double)window : NAN));
    json_object_update_new(row, values);
    json_array_append_new(self->rows, row);
}

static void add_each(Sweep *self, const Trace *trace, const Forecaster *forecaster, guint window) {
    for (guint i = 0, majors = forecaster_majors(forecaster); i < majors; i++)
        add_row(self, trace, window,
                json_pack("{s:o, s:o, s:o, s:o}", "made_s",
                          rows_number(forecaster_major_s(forecaster, i)), "forecast_s",
                          rows_number(forecaster_next_s(forecaster, i, window)), "actual_s",
                          rows_number(i + 1 < majors ? forecaster_major_s(forecaster, i + 1) : NAN),
                          "error_percent", rows_number(forecaster_error(forecaster, i, window))));
}

static ForecastScore add_score(Sweep *self, const Trace *trace, const Forecaster *forecaster,
                               guint window) {
    ForecastScore score = forecaster_score(forecaster, window);
    guint majors = forecaster_majors(forecaster);
    if (!self->each)
        add_row(self, trace, window,
                json_pack(
                    "{s:i, s:i, s:i, s:o, s:o, s:o, s:o}", "majors", (int)majors, "forecasts",
                    (int)score.forecasts, "missing", (int)score.missing, "median_error_percent",
                    rows_number(score.median_error), "median_absolute_error_percent",
                    rows_number(score.median_absolute_error), "mean_absolute_error_percent",
                    rows_number(score.mean_absolute_error), "next_major_s",
                    rows_number(majors ? forecaster_next_s(forecaster, majors - 1, window) : NAN)));
    return score;
}

void sweep_add(Trace *trace, void *data) {
    Sweep *self = data;
    g_autoptr(Forecaster) forecaster = forecaster_new();
    for (guint i = 0; trace->timed && i < trace->points->len; i++)
        forecaster_add(forecaster, &g_array_index(trace->points, TracePoint, i));
    g_clear_pointer(&trace->points, g_array_unref);
    g_clear_pointer(&trace->pauses, g_array_unref);
    SweptTrace swept = {
        trace, forecaster_majors(forecaster), {0}, {0}, g_new(ForecastScore, self->windows->len)};
    for (guint w = 0; w < self->windows->len; w++)
        swept.scores[w] = add_score(self, trace, forecaster, window_at(self, w));
    swept.naive = add_score(self, trace, forecaster, WINDOW_NAIVE);
    swept.automatic = add_score(self, trace, forecaster, WINDOW_AUTO);
    if (self->each)
        add_each(self, trace, forecaster, window_at(self, 0));
    g_array_append_val(self->traces, swept);
}

static char *percent(const char *sign, double value) {
    return isnan(value) ? g_strdup("n/a")
                        : g_strdup_printf("%s%.1f%%", value >= 0.05 ? sign : "",
                                          fabs(value) < 0.05 ? 0 : value);
}

static void put_score(Grid *grid, char *label, ForecastScore score) {
    grid_cell(grid, label);
    grid_cell(grid, g_strdup_printf("%u of %u", score.forecasts, score.forecasts + score.missing));
    grid_cell(grid, percent("+", score.median_error));
    grid_cell(grid, percent("", score.median_absolute_error));
    grid_cell(grid, percent("", score.mean_absolute_error));
}

/* Returns the window with the least median error, among those that give the most forecasts. */
static guint best_window(const Sweep *self, const SweptTrace *swept) {
    guint best = 0;
    for (guint w = 1; w < self->windows->len; w++) {
        const ForecastScore *a = &swept->scores[w], *b = &swept->scores[best];
        if (a->forecasts > b->forecasts ||
            (a->forecasts == b->forecasts && a->median_absolute_error < b->median_absolute_error))
            best = w;
    }
    return best;
}

static void put_scores(const Sweep *self, Page *page) {
    g_autoptr(Grid) grid = grid_new((const char *[]){"<window", ">forecasts", ">median error",
                                                     ">median |error|", ">mean |error|", NULL});
    bool shows_all = self->windows->len <= MOST_WINDOWS_SHOWN;
    for (guint t = 0; t < self->traces->len; t++) {
        const SweptTrace *swept = &g_array_index(self->traces, SweptTrace, t);
        g_autofree char *title = trace_title(swept->trace);
        grid_group(grid, title);
        if (swept->majors < 2) {
            grid_cell(grid, g_strdup("-"));
            grid_remark(
                grid,
                swept->trace->timed
                    ? g_strdup_printf(
                          "n/a: it takes 2 major collections to check a forecast, and there %s",
                          swept->majors ? "is 1" : "is none")
                    : g_strdup("n/a: the log has no timestamps"));
            continue;
        }
        put_score(grid, g_strdup("auto"), swept->automatic);
        guint best = best_window(self, swept);
        if (swept->scores[best].forecasts == 0) {
            grid_cell(grid, g_strdup("any"));
            grid_remark(grid, g_strdup("n/a: the old space did not grow towards a limit"));
        }
        for (guint w = 0; swept->scores[best].forecasts > 0 && w < self->windows->len; w++)
            if (shows_all || w == best)
                put_score(grid, g_strdup_printf(shows_all ? "%u" : "%u (best)", window_at(self, w)),
                          swept->scores[w]);
        put_score(grid, g_strdup("naive"), swept->naive);
    }
    page_grid(page, grid);
    page_paragraph(page,
                   "Error is forecast less actual, over the actual time to the collection. Naive "
                   "repeats the last interval. Auto, the default, picks that or a window of "
                   "100 by their errors so far.%s",
                   shows_all ? ""
                             : " The best window is chosen in hindsight, of those that give the "
                               "most forecasts; --format csv has them all.");
}

static void put_each(const Sweep *self, Page *page) {
    static const char *const TIMES[] = {"made_s", "forecast_s", "actual_s"};
    g_autoptr(Grid) grid =
        grid_new((const char *[]){">made at", ">forecast", ">actual", ">error", NULL});
    for (guint t = 0, row = 0; t < self->traces->len; t++) {
        const SweptTrace *swept = &g_array_index(self->traces, SweptTrace, t);
        g_autofree char *title = trace_title(swept->trace);
        grid_group(grid, title);
        for (guint m = 0; m < swept->majors; m++) {
            const json_t *values = json_array_get(self->rows, row++);
            for (size_t i = 0; i < G_N_ELEMENTS(TIMES); i++) {
                const json_t *time = json_object_get(values, TIMES[i]);
                grid_cell(grid, json_is_null(time)
                                    ? g_strdup("n/a")
                                    : g_strdup_printf("%.3f s", json_number_value(time)));
            }
            const json_t *error = json_object_get(values, "error_percent");
            grid_cell(grid, percent("+", json_is_null(error) ? NAN : json_number_value(error)));
        }
    }
    page_grid(page, grid);
    if (json_array_size(self->rows) == 0)
        page_paragraph(page, "There is no major collection with a time, and so no forecast.");
}

char *sweep_render(const Sweep *self, Format format) {
    if (!format_is_for_people(format))
        return rows_render(self->rows, format == FORMAT_CSV);
    Page page = {g_string_new(NULL), format_page_style(format)};
    (self->each ? put_each : put_scores)(self, &page);
    return g_string_free(page.text, FALSE);
}
