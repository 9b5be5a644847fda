/* How a job has fared in the rounds so far, and whether it needs another trial. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/run/launcher.h"

typedef struct {
    const Job *job;
    GPtrArray *ok;   /* Trial, with those of an earlier run */
    GArray *values;  /* of its ok trials up to the present round, for --reps auto */
    double length_s; /* the wall time to expect of it; 0 before its first ok trial */
    guint expected;  /* trials that the progress bar still counts on */
    bool has_failed, is_finished;
} JobState;

/* A JobState for each job of the plan, by the job's number. Tells the progress bar what to expect.
 */
GHashTable *job_states_new(Launcher *launcher, const Plan *plan);

bool job_is_automatic(const Job *job);

/* Records a trial that has just run. */
bool job_state_record(JobState *state, Launcher *launcher, json_t *record, GError **error);
void job_state_expect(JobState *state, double wall_s);
void job_state_finish(JobState *state, Launcher *launcher);

/* Call this once for each round, when the job has its trial. Returns whether it needs no more, for
 * any reason but that its figures are precise enough. */
bool job_state_close_round(JobState *state, const Trial *trial, guint rep);
/* Whether its median is precise enough; or with a baseline, its ratio to that. */
bool job_state_is_precise(const JobState *state, const JobState *baseline);
