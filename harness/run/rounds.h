/* Runs a plan in rounds: each gives every unfinished configuration one more repetition, in a fresh
 * order, so that a slow spell of the machine falls on all alike. Jobs that take turns have their
 * repetition together. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/run/launcher.h"
#include "results/analysis/summary.h"

bool rounds_run(Launcher *launcher, const Plan *plan, const Request *request, void *data,
                GError **error);

/* The summary of a run, with its --baseline and --metric. */
Summary *rounds_summarize(const Results *results, const Plan *plan, const Section *run);

/* For a plan of which nothing has run: the least time it takes. */
double rounds_estimate_s(const Plan *plan);
/* The estimate or the budget, whichever is longer. */
double rounds_longest_s(const Plan *plan, const Request *request);
/* The time after which --reps auto stops; 0 where the plan has none. */
double rounds_budget_s(const Plan *plan, const Request *request);
/* For people: "2 configurations, 10 trials, about 3 s". */
char *rounds_describe(const Plan *plan, const Request *request, double estimate_s);
