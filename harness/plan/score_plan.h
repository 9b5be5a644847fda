/* What makes a run of the suite `score` a score. Its manifest says how that is computed, so that a
 * folder's score never changes. */
#pragma once

#include "harness/request/run_options.h"

#define SCORE_SUITE "score"
enum { SCORE_VERSION = 1 };

/* Returns the manifest's `score`, or NULL for another suite and where a flag changes the work. */
json_t *score_plan_describe(const Request *request);
