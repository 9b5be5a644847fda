#pragma once

/* What must be said wherever several runtimes stand together, or a model of a product appears. */

#include "results/analysis/configuration.h"
#include "results/folder/runtime.h"

#include <stdbool.h>

extern const char MODELS_NOTE[], MODELS_CAPTION[];
bool collector_is_model(const char *gc);

/* The Runtime of each note that applies to these configurations. Unless they ran our workloads
 * under two runtimes or more, there are none. */
GPtrArray *runtimes_to_note(const GPtrArray *configurations);
