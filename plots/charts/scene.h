/* Divides a chart's configurations among its panels. */
#pragma once

#include "plots/charts/chart.h"

/* The scenes that have something to draw, as many as the plot has room for. It notes the rest. */
GPtrArray *scenes_choose(Chart *chart);
