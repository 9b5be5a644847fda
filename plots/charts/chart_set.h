/* Makes all the charts of a report. */
#pragma once

#include "plots/charts/chart.h"

/* `plots` ends with NULL, and each of its arrays ends with a plot that has no name. The result has
 * a chart for each plot that the request names, in that order. */
ChartSet *chart_set_new(const Plot *const *plots, const Summary *summary,
                        const Comparison *comparison, const ReportRequest *request);
void chart_set_free(ChartSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartSet, chart_set_free)
