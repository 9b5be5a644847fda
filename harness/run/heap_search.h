/* Finds the smallest heap of each job in a plan, and records the trials at that size alone. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/run/launcher.h"

bool heap_search_run(Launcher *launcher, const Plan *plan, const Request *request, void *data,
                     GError **error);
double heap_search_estimate_s(const Plan *plan);
