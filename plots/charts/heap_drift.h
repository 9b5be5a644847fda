/* A heap that is a multiple, or has a floor for each thread, can change along a curve's axis. */
#pragma once

#include "plots/charts/chart.h"

/* Returns an interned phrase for the panel, or NULL if every curve keeps its heap. Unless the heap
 * follows the live size, as a multiple should, it also adds a note to the chart. */
const char *heap_drift_note(Chart *chart, const Scene *scene);
