/* Tries an experiment's configurations, until the budget ends. */
#pragma once

#include "harness/advice/experiment.h"
#include "harness/run/campaign.h"

enum { TRIALS_TO_CONFIRM = 3 };

/* One collector at one heap, over its trials. Each figure is the worst of them. */
typedef struct {
    const Job *job;
    guint trials, majors;
    bool disturbed;  /* its last trial, by other load */
    bool lacks_room; /* it missed in a way that a smaller heap can only worsen */
    bool ruled_out;  /* and so not tried, since its collector lacked room in a larger heap */
    double wait_s;   /* the longest pause or stall */
    double overhead;
    char *miss; /* why it does not meet the goals; NULL if it does */
} Candidate;

typedef struct {
    const Experiment *experiment;
    GArray *candidates; /* by heap; those with no trial were not reached */
    const Candidate *choice;
    char *check_dir; /* the folder of the trial on the trace's own collector and heap, or NULL */
    char *check_lack;
    guint crashes;
} Search;

void search_clear(Search *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* A Method's `execute`. */
bool search_run(Launcher *launcher, const Plan *plan, const Request *request, void *data,
                GError **error);
