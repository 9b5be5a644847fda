/* What the tests of plots/ share: a made-up folder, with all that a report makes of it. */
#pragma once

#include "plots/charts/chart.h"
#include "tests/support/checks.h"

typedef struct {
    Results *results;
    Summary *summary;
    ReportRequest *request;
    ChartSet *charts;
} Study;

/* Of the folder "out". `plots` and `size` are as on the command line, or NULL. */
Study *study_load(const char *plots, const char *size);
/* Writes that folder first. */
Study *study_new(const Synthetic *spec, const char *plots);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Each fails the test where there is none. */
const Chart *study_chart(const Study *study, const char *name);
const Figure *study_figure(const Study *study, const char *name);
const Series *figure_series(const Figure *figure, guint panel, const char *collector,
                            const char *variant);

/* Writes the report, and returns the text of its page. */
char *study_page(const Study *study);

/* For a Synthetic's `edit`. */
bool record_is(const json_t *record, const char *field, const char *text);
void record_set(json_t *record, const char *field, double value);
/* Replaces the trial's pauses with these rows of pauses.csv. */
void record_set_pauses(const json_t *record, const char *rows);

static inline Point point_at(const Series *series, guint index) {
    assert_true(index < series->points->len);
    return g_array_index(series->points, Point, index);
}

static inline Point last_point(const Series *series) {
    return point_at(series, series->points->len - 1);
}
