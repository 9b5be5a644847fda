#pragma once

/* What the plots share that draw curves from the raw events of a configuration's ok trials. Times
 * are in seconds. */

#include "plots/draw/figure.h"
#include "results/analysis/configuration.h"

#define MIB (1024.0 * 1024.0)

#define PROFILE_NS_PER_S 1e9
#define POINTS_PER_DECADE 10.0

/* `bound` is drawn as a dotted line, and may be NAN. */
void profile_add_point(Series *series, double x, double y, double bound);
/* Turns an array of LatencyBucket, in any order, into a curve over percentiles. */
void profile_add_percentiles(Series *series, GArray *buckets);
void profile_place_markers(Series *series);
void profile_note_repetitions(Series *series, const Configuration *configuration);

/* The one trial that a plot over time shows. */
const Trial *profile_trial_to_follow(const Configuration *configuration);
/* Each fails, with the record's own reason, for a log that lacks what the curve would come from. */
bool profile_log_tells(const Trial *trial, const Field *metric, GError **error);
bool profile_lists_every_pause(const Trial *trial, GError **error);

/* Every size in one trial's trace. Where those are resident sizes, `variant_order` is 1. */
bool profile_trial_heap(const Trial *trial, Series *series, GError **error);

/* Replaces the points in each of `slices` equal spans of x by their highest, with their lowest as
 * its bound. The points are in order of x. */
void profile_envelope(GArray *points, guint slices);
