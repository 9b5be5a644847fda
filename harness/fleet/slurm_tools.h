/* These run sbatch, squeue and scancel where Ctrl-C can't reach them, so no job id is lost. */
#pragma once

#include "harness/fleet/roster.h"

typedef struct {
    const Target *target;
    const char *time_limit; /* or NULL */
    const char *node;       /* the one node to use, or NULL */
    const char *indices;    /* of a job array, as in "1,2,4"; or NULL */
    const char *script;     /* its path; NULL only asks whether Slurm would take the job */
} Submission;

/* Returns the job's id, or "" if there is no script. */
char *slurm_submit(const Submission *submission, GError **error);

/* Returns an object with the `state` and `reason` of each of our jobs that Slurm still knows. Its
 * keys are "ID", or "ID_INDEX" for a task of an array. */
json_t *slurm_queue(GError **error);
bool slurm_state_is_final(const char *state);

bool slurm_cancel(const GPtrArray *jobs, GError **error);
