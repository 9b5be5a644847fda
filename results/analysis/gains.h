/* How much faster one folder's machine is than the first's, as a whole and for each collector. A
 * gain is a ratio of work per second, so above 1 is faster. */
#pragma once

#include "results/analysis/comparison.h"
#include "results/analysis/score.h"

/* A Gain is of one collector on one request for threads, as a geometric mean over its matches. */
typedef struct {
    const char *gc, *threads_spec;
    GPtrArray *matches; /* Match */
    Estimate total;
    double mutator, collector; /* of the time outside and inside pauses; NAN without pauses */
} Gain;

typedef struct {
    const Folder *folder;
    /* Two scores of one version are compared as such, and then `speed` is that of all threads. */
    bool is_of_scores;
    Score score;
    Estimate speed, one_thread_speed;
    GArray *gains; /* Gain; empty if the comparison is not of times for the same work */
    double noise;  /* the usual spread of its wall times, as a share; NAN if unknown */
} Standpoint;

/* Returns a Standpoint for each folder. The first has a speed of 1, and no gains. */
GArray *standpoints_new(const Comparison *comparison);

/* The geometric mean, over the gain's matches, of the other side's value over the reference's. */
typedef double ConfigurationFigure(const Configuration *configuration, gconstpointer data);
double gain_ratio(const Gain *gain, ConfigurationFigure *figure, gconstpointer data);
