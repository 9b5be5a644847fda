/* The settings that differ between the folders of a comparison. */
#pragma once

#include "results/analysis/comparison.h"

/* An array of Difference: those of the manifests, then those of matched configurations. */
GPtrArray *differences_find(const Comparison *comparison);
