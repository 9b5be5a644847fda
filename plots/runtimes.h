#pragma once

/* What must be said wherever JVM and C collectors stand together. */

#include "results/configuration.h"

#include <stdbool.h>

typedef enum { RUNTIME_C = 1, RUNTIME_JVM = 2, RUNTIMES_MIXED = RUNTIME_C | RUNTIME_JVM } Runtimes;

extern const char RUNTIMES_NOTE[];
extern const char RUNTIMES_CAPTION[]; /* short enough for a figure */

/* Neither, for a configuration that has no ok trial or that ran no workload of ours. */
Runtimes runtime_of(const Configuration *configuration);
bool runtimes_are_mixed(const GPtrArray *configurations);
