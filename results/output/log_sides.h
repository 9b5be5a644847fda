/* This sets two matched logs side by side: their rates, pauses, overhead and findings. */
#pragma once

#include "results/analysis/matching.h"

#include <jansson.h>
#include <stdbool.h>

bool log_sides_apply(const Match *match);

/* Returns an item of the `logs` of `compare --format json`. */
json_t *log_sides_rows(const Match *match);

/* Returns the same as text: an array of GStrv, each a title, two values and their ratio. */
GPtrArray *log_sides_cells(const Match *match);
