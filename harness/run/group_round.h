/* One round of a group of jobs: those that fit together take turns, and share the baseline. */
#pragma once

#include "harness/run/job_state.h"

/* Gives each of the `waiting` JobState its trial of this round. `baseline` takes turns with them
 * whether it is among them or not, and is NULL where each is to run alone. */
bool group_round_run(Launcher *launcher, const GPtrArray *waiting, JobState *baseline, guint rep,
                     GError **error);
