/* Every configuration that a request stands for, each once. */
#pragma once

#include "harness/plan/job.h"

typedef enum {
    PLAN_MEASURE,
    PLAN_SEARCH, /* for minheap: the heap is where the search starts */
} PlanPurpose;

/* Borrows from the request, the workers and the topology. */
typedef struct {
    GPtrArray *jobs;      /* Job */
    GPtrArray *notes;     /* strings for the user: what was folded, skipped, ignored and so on */
    guint trials;         /* the sum of job_least_trials() */
    const char *baseline; /* the collector that --baseline names, or NULL */
    json_t *live_sizes;   /* those that were measured, for a resumed run to use again */
    /* What the jobs point to. */
    GPtrArray *matrices;
    GHashTable *placements;
    GStringChunk *strings;
} Plan;

/* `live_sizes` are those of the run that is being resumed, or NULL. */
Plan *plan_new(const Request *request, Workers *workers, const topology *machine,
               PlanPurpose purpose, const json_t *live_sizes, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* The time of the unrecorded runs that give the expected checksums. */
double plan_reference_estimate_s(const Plan *plan);
