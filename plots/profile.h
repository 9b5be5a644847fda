#pragma once

/* Curves made from the raw events of a configuration's ok trials. Times are in seconds. */

#include "plots/figure.h"
#include "results/configuration.h"

#define MIB (1024.0 * 1024.0)

bool profile_pauses(const Configuration *configuration, Series *series, GError **error);
bool profile_latency(const Configuration *configuration, Series *series, GError **error);
bool profile_mmu(const Configuration *configuration, Series *series, GError **error);
bool profile_heap(const Configuration *configuration, Series *series, GError **error);

/* Keeps the first and last points, and the lowest and highest in each of `slices` equal spans of x.
 * The points are in order of x. */
void profile_thin(GArray *points, guint slices);
