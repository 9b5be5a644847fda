#pragma once

/* The figures of `forecast` and `diversity`. Each function returns an array of Figure. */

#include "plots/draw/figure.h"
#include "results/traces/diversity.h"
#include "results/traces/sweep.h"

GPtrArray *sweep_figures(const Sweep *sweep);
GPtrArray *diversity_figures(const Diversity *diversity);
