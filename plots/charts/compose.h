#pragma once

#include "plots/charts/chart.h"

/* Fills in the chart's figures: its panels, in as few figures as their size allows. */
void compose_figures(Chart *chart);
