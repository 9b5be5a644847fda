#pragma once

/* These return the figures of `forecast` and `diversity`, as arrays of Figure. */

#include "plots/draw/figure.h"
#include "results/traces/diversity.h"
#include "results/traces/sweep.h"

GPtrArray *sweep_figures(const Sweep *sweep);
GPtrArray *diversity_figures(const Diversity *diversity);
