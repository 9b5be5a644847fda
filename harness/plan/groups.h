/* Which jobs take turns with each other, and how many of them can be alive at once. */
#pragma once

#include "harness/plan/job.h"

/* Whether the request asks for the job to take turns. Fails where it also asks for a schedule. */
bool turns_are_wanted(const Job *job, bool *are_wanted, GError **error);
/* Returns NULL if the job can take turns. */
const char *turns_why_impossible(const Job *job);

/* An array of groups, each an array of Job. A group has the jobs that take turns at the same work
 * on the same CPUs, with the baseline first. Any other job is a group by itself. */
GPtrArray *groups_of(const GPtrArray *jobs, const char *baseline);

/* How many of these jobs, from the first on, can take turns together; at least one. */
guint groups_count_fitting(const Job *const *jobs, guint count, uint64_t available_bytes);
