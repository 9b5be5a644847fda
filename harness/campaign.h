/* What `run` and `minheap` share: from a command line to a plan, a result folder and a report. */
#pragma once

#include "harness/launcher.h"
#include "harness/plan.h"

typedef struct {
    const char *summary; /* for --help */
    PlanPurpose purpose;
    double (*estimate_s)(const Plan *plan);
    bool (*execute)(Launcher *launcher, const Plan *plan, const Request *request, GError **error);
} Method;

/* Returns the exit status. After an interruption it ends the process with the same signal. */
int campaign_main(int argc, char **argv, const Method *method);
