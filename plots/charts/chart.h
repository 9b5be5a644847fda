#pragma once

/* A chart is one plot applied to one set of results: its figures, and what they leave out. */

#include "plots/charts/paper_runs.h"
#include "plots/charts/plot.h"
#include "plots/charts/request.h"
#include "results/analysis/comparison.h"

/* What all the charts of a report draw on. */
typedef struct {
    const Summary *summary;
    const Comparison *comparison; /* or NULL */
    const ReportRequest *request;
    GArray *subjects;
    GPtrArray *paper; /* PaperRun; none in a comparison */
    Styles *styles;
    GHashTable *matches; /* the Match of each configuration outside the reference folder */
    GHashTable *names;   /* of the figures so far */
    GPtrArray *charts;
} ChartSet;

struct Chart {
    const Plot *plot;
    const ChartSet *set;
    const Field *metric;
    char *name, *title, *y_label;
    const char *y_unit;     /* as in PlotAxis */
    const char *event;      /* of a plot that has a chart for each, or NULL */
    double objects;         /* how many objects that event is counted per */
    const char *why_unlike; /* is set where the event is not the same on all the machines */
    GPtrArray *figures;
    GPtrArray *notes; /* sentences on what is missing, and why */
    GPtrArray *gaps;  /* for chart_note_gap() */
};

Chart *chart_new(const ChartSet *set, const Plot *plot, const char *event);
void chart_free(Chart *chart);

bool chart_admits(const Chart *chart, const Subject *subject);
/* The median of the chart's metric. It is unknown where a trial failed, since the survivors would
 * flatter it. */
Estimate chart_median(const Chart *chart, const Subject *subject);
/* What the plot shows for the subject. */
Estimate chart_value(const Chart *chart, const Subject *subject);

void chart_note(Chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says what was left out for room, with the command that draws the example's value on this axis.
 * The example may be NULL. */
void chart_note_left_out(Chart *chart, const char *what, const Configuration *example,
                         const Field *axis);
/* Records that a collector or log lacks something to draw. */
void chart_note_gap(Chart *chart, const Configuration *configuration, const char *reason);
/* Likewise, for a subject that has no value. It finds the reason. */
void chart_note_missing(Chart *chart, const Subject *subject);
/* Turns the gaps into notes, one for each reason. */
void chart_finish_notes(Chart *chart);
