#pragma once

/* Finds the comparison paper's experiment in the data, whichever suite ran it. */

#include "plots/charts/published.h"
#include "plots/charts/subject.h"

/* One collector with one set of settings, at all the paper's counts for one structure or more. */
typedef struct {
    const Subject *first;
    /* A structure has every count, or none. */
    const Configuration *at[PAPER_STRUCTURES][PAPER_COUNTS];
} PaperRun;

/* An array of PaperRun, which borrow from the subjects. */
GPtrArray *paper_runs(const GArray *subjects);
/* The run that holds a configuration, or NULL; and for which structure, if that is wanted. */
const PaperRun *paper_run_of(const GPtrArray *runs, const Configuration *configuration,
                             guint *structure);

/* The mean over the counts of the median `gcr_per_iteration`; with PAPER_STRUCTURES, over the
 * structures too. The smallest counts weigh most, so it is unknown unless every count has a value;
 * then `why` says what is lacking. */
Estimate paper_average(const PaperRun *run, guint structure, const char **why);
double paper_published_average(const PaperMachine *machine, guint jvm, guint structure);
/* The first JVM's average over another's, over both machines and all structures. */
double paper_published_lead(guint jvm);
