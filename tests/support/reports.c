#include "tests/support/reports.h"

#include "plots/catalog/catalog.h"
#include "plots/charts/chart_set.h"
#include "plots/report/report.h"
#include "plots/report/request.h"

Study *study_load(const char *plots, const char *size) {
    Study *study = g_new(Study, 1);
    study->results = results_load((const char *[]){"out", NULL}, NULL);
    study->request = report_request_parse(plots, size, false, NULL);
    g_assert_true(study->results && study->request);
    study->summary = summary_new(study->results, NULL);
    study->charts = chart_set_new(plot_catalog(false), study->summary, NULL, study->request);
    return study;
}

Study *study_new(const Synthetic *spec, const char *plots) {
    synthetic_write("out", spec);
    return study_load(plots, NULL);
}

void study_free(Study *study) {
    chart_set_free(study->charts);
    report_request_free(study->request);
    summary_free(study->summary);
    results_free(study->results);
    g_free(study);
}

const Chart *study_chart(const Study *study, const char *name) {
    for (guint i = 0; i < study->charts->charts->len; i++)
        if (g_str_equal(((Chart *)study->charts->charts->pdata[i])->name, name))
            return study->charts->charts->pdata[i];
    g_error("no chart %s", name);
}

const Figure *study_figure(const Study *study, const char *name) {
    const Chart *chart = study_chart(study, name);
    g_assert_cmpuint(chart->figures->len, ==, 1);
    return chart->figures->pdata[0];
}

const Series *figure_series(const Figure *figure, guint panel, const char *collector,
                            const char *variant) {
    g_assert_cmpuint(panel, <, figure->panels->len);
    const GPtrArray *all = ((Panel *)figure->panels->pdata[panel])->series;
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        if (g_str_equal(series->collector, collector) && g_strcmp0(series->variant, variant) == 0)
            return series;
    }
    g_error("no series %s in %s", collector, figure->name);
}

char *study_page(const Study *study) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = report_write(study->summary, study->request, NULL, "out", &error);
    g_assert_no_error(error);
    return read_text(path);
}

bool record_is(const json_t *record, const char *field, const char *text) {
    return g_strcmp0(json_string_value(json_object_get(record, field)), text) == 0;
}

void record_set(json_t *record, const char *field, double value) {
    json_object_set_new(record, field,
                        value == floor(value) ? json_integer((json_int_t)value) : json_real(value));
}

void record_set_pauses(const json_t *record, const char *rows) {
    g_autofree char *path = g_strdup_printf("out/trials/%s/pauses.csv",
                                            json_string_value(json_object_get(record, "id")));
    g_autofree char *text =
        g_strconcat("start_ns,end_ns,kind,thread,before_bytes,after_bytes\n", rows, NULL);
    write_text(path, text);
}
