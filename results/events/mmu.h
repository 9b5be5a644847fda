/* This computes minimum and bounded mutator utilisation exactly, for the worst thread. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 window_ns; /* set by the caller */
    double mmu;       /* the least unpaused share of any window of that length */
    double bmu;       /* the least unpaused share of any window at least that long */
} Utilization;

/* `pauses` is an array of Pause in order of start, in a run that lasted from 0 to `run_ns`. Fills
 * in each point; NAN where the window is longer than the run. */
void mmu_curve(const GArray *pauses, gint64 run_ns, Utilization *points, size_t count);

/* Returns the MMU for one window length, without computing BMU. */
double mmu_at(const GArray *pauses, gint64 run_ns, gint64 window_ns);
