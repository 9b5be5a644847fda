/* The search of `advise` tries an experiment's configurations until the time budget ends. */
#pragma once

#include "harness/advice/experiment.h"
#include "harness/run/campaign.h"

enum { TRIALS_TO_CONFIRM = 3 };

/* A candidate is one collector at one heap size. Its figures are the worst of its trials. */
typedef struct {
    const Job *job;
    int rank; /* in its heap, the lowest is tried first */
    guint trials, majors;
    bool skipped;    /* its collector can't run here, or can't run this work */
    bool disturbed;  /* other load disturbed its last trial */
    bool lacks_room; /* it missed the goals in a way that a smaller heap can only worsen */
    bool ruled_out;  /* it is not tried, since its collector lacked room in a larger heap */
    double wait_s;   /* the longest pause or stall */
    double overhead;
    char *miss; /* why it does not meet the goals; NULL if it does */
} Candidate;

typedef struct {
    const Experiment *experiment;
    GArray *candidates; /* by ascending heap; those with no trial were not reached */
    const Candidate *choice;
    char *check_dir; /* the folder of the trial on the trace's own collector and heap, or NULL */
    char *check_lack;
    guint crashes;
} Search;

void search_clear(Search *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* This is the `execute` function of a Method, and `data` is the Search. */
bool search_run(Launcher *launcher, const Plan *plan, const Request *request, void *data,
                GError **error);
