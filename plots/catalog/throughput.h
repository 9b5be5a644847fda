/* What the plots of iterations per second share. */
#pragma once

#include "plots/charts/chart.h"

bool throughput_admits(const Chart *chart, const Subject *subject);
Estimate throughput_value(const Chart *chart, const Subject *subject);

#define OF_THROUGHPUT                                                                              \
    .metric = FIELD(wall_s), .value = throughput_value, .admits = throughput_admits,               \
    .unadmitted = "Every trial ran on a schedule, which sets its throughput."
