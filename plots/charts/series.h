/* From configurations to the points of a panel. */
#pragma once

#include "plots/charts/chart.h"

/* An array of Series, in order. What can't be drawn is noted in the chart. */
GPtrArray *series_of_scene(Chart *chart, const Scene *scene);

/* For a plot that adds its own series: one row that shows this value. */
Series *series_row(const Chart *chart, const Configuration *configuration, Estimate value);
/* Adds the row of the subject's own value, and returns it. */
Series *series_add_row(Chart *chart, const Subject *subject, GPtrArray *all);
