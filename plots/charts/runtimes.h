#pragma once

/* What must be said wherever JVM and C collectors stand together. */

#include "results/analysis/configuration.h"

#include <stdbool.h>

typedef enum { RUNTIME_C = 1, RUNTIME_JVM = 2, RUNTIMES_MIXED = RUNTIME_C | RUNTIME_JVM } Runtimes;

extern const char RUNTIMES_NOTE[];
extern const char RUNTIMES_CAPTION[]; /* short enough for a figure */

/* And wherever a model of a product's collector appears. */
extern const char MODELS_NOTE[], MODELS_CAPTION[];
bool collector_is_model(const char *gc);

/* Neither, for a configuration that has no ok trial or that ran no workload of ours. */
Runtimes runtime_of(const Configuration *configuration);
bool runtimes_are_mixed(const GPtrArray *configurations);
