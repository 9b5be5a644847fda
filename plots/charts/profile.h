#pragma once

/* Curves made from the raw events of a configuration's ok trials. Times are in seconds. */

#include "plots/draw/figure.h"
#include "results/analysis/configuration.h"

#define MIB (1024.0 * 1024.0)

bool profile_pauses(const Configuration *configuration, Series *series, GError **error);
bool profile_stalls(const Configuration *configuration, Series *series, GError **error);
bool profile_pause_times(const Configuration *configuration, Series *series, GError **error);
bool profile_stall_times(const Configuration *configuration, Series *series, GError **error);
bool profile_latency(const Configuration *configuration, Series *series, GError **error);
bool profile_mmu(const Configuration *configuration, Series *series, GError **error);
bool profile_heap(const Configuration *configuration, Series *series, GError **error);

/* Every size in one trial's trace. Where those are resident sizes, `variant_order` is 1. */
bool profile_trial_heap(const Trial *trial, Series *series, GError **error);

/* Replaces the points in each of `slices` equal spans of x by their highest, with their lowest as
 * its bound. The points are in order of x. */
void profile_envelope(GArray *points, guint slices);
