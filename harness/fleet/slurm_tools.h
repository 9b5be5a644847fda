/* sbatch, squeue and scancel. An interruption does not reach them, so no job's id is lost. */
#pragma once

#include "harness/fleet/roster.h"

typedef struct {
    const Target *target;
    const char *time_limit; /* or NULL */
    const char *node;       /* not NULL: this one of the target's */
    const char *indices;    /* not NULL: a job array, as in "1,2,4" */
    const char *script;     /* its path; NULL only asks whether Slurm would take the job */
} Submission;

/* The job's id; "" without a script. */
char *slurm_submit(const Submission *submission, GError **error);

/* Our jobs that Slurm still knows, by "ID" or for a task of an array "ID_INDEX": an object with the
 * `state` and `reason` of each. */
json_t *slurm_queue(GError **error);
bool slurm_state_is_final(const char *state);

bool slurm_cancel(const GPtrArray *jobs, GError **error);
