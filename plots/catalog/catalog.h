/* The plots that a report can have. */
#pragma once

#include "plots/charts/plot.h"

/* The arrays of plots of a report, or of a comparison, as chart_set_new() takes them. */
const Plot *const *plot_catalog(bool comparison);
/* The names that --plots takes, ending with NULL. Free the array only. */
const char **plot_groups(bool comparison);
