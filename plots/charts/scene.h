#pragma once

/* A scene is what one panel compares: the configurations that differ only in their collector and
 * in what the plot varies. */

#include "plots/charts/chart.h"

typedef struct {
    Settings settings;   /* those that it holds fixed */
    GPtrArray *subjects; /* Subject */
    guint work;          /* the same for scenes that differ only in their heap */
    guint line;          /* orders the scenes */
} Scene;

/* The scenes that have something to draw, as many as the plot has room for. Notes the rest. */
GPtrArray *scenes_choose(Chart *chart);
