#pragma once

/* A chart is one plot applied to one set of results: its figures, and what they leave out. */

#include "plots/charts/paper_runs.h"
#include "plots/charts/plot.h"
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
} Atlas;

typedef struct {
    const Plot *plot;
    const Atlas *atlas;
    char *name, *title, *metric, *y_label;
    char *event;            /* or NULL */
    double objects;         /* that the event is counted per */
    const char *why_unlike; /* not NULL: the event is not the same on all the machines */
    GPtrArray *figures;
    GPtrArray *notes; /* sentences on what is missing, and why */
    GPtrArray *gaps;  /* for chart_note_gap() */
} Chart;

/* Every chart that the request names, in the order of the table. */
Atlas *atlas_new(const Summary *summary, const Comparison *comparison,
                 const ReportRequest *request);
void atlas_free(Atlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Atlas, atlas_free)

void chart_note(Chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Records that a collector or log lacks something to draw. Gaps with one reason become one note. */
void chart_note_gap(Chart *chart, const Configuration *configuration, const char *reason);
