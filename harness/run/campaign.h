/* What `run`, `minheap` and `advise` share: from a command line to a plan, a result folder and a
 * report. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/run/launcher.h"
#include "results/analysis/summary.h"

typedef struct {
    const char *summary; /* for --help */
    PlanPurpose purpose;
    double (*estimate_s)(const Plan *plan);
    bool (*execute)(Launcher *launcher, const Plan *plan, const Request *request, void *data,
                    GError **error);
    /* Not NULL for a method that picks among the plan's trials, and so is never resumed: it prints
     * in place of the summary, and returns the exit status. */
    int (*conclude)(const Summary *summary, const char *dir, void *data);
    void *data;
} Method;

/* Takes over the request, which was made of the flags, and returns the exit status. After an
 * interruption it ends the process with the same signal. */
int campaign_run(char **argv, const Flags *flags, Request *request, const Method *method);

/* Makes a new folder under runs/. */
char *campaign_default_dir(GError **error);
/* Why the trials of one folder make the exit status 1, or NULL. */
char *campaign_find_fault(const Results *results);
