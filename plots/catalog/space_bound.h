#pragma once

/* The heap that a real-time promise takes, against the utilisation that is promised. */

#include "plots/charts/scene.h"

/* Whether it comes from `minheap --keep-promise`. */
bool space_bound_admits(const Configuration *configuration);
/* Two curves for the collectors that differ in nothing but their utilisation. */
void space_bound_add_curves(Chart *chart, const Scene *scene, GPtrArray *all);
