#pragma once

/* From configurations to the points of a panel. */

#include "plots/charts/scene.h"

/* Whether a configuration belongs in the chart at all; and what to say where none does. */
bool series_admits(const Chart *chart, const Subject *subject);
const char *series_unadmitted(const Chart *chart);

/* In the metric's own unit. Unknown where a trial failed: the survivors would flatter it. */
Estimate series_value(const Chart *chart, const Subject *subject);
void series_note_missing(Chart *chart, const Subject *subject);

/* An array of Series, in order. What can't be drawn is noted in the chart. */
GPtrArray *series_of_scene(Chart *chart, const Scene *scene);
