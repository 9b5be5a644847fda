#pragma once

#include "plots/charts/plot.h"

/* Returns the arrays of plots of a report, or of a comparison, for chart_set_new(). */
const Plot *const *plot_catalog(bool comparison);
/* Returns the names that --plots accepts, ending with NULL. Free the array only. */
const char **plot_groups(bool comparison);
