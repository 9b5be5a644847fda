/* Warming the JIT: the twin runs short rounds of discarded work until they give it nothing to do.
 */
#pragma once

#include "harness/runtimes/jvm/worker/twin.h"

typedef struct {
    bool wanted;
    uint64_t count; /* iterations in one round, as a total or for each thread like the request's */
    uint64_t least_rounds;
} Rehearsal;

Rehearsal rehearsal_plan(const JvmRequest *request, const json_t *size);

/* Returns the number of rounds. */
unsigned rehearsal_conduct(Rehearsal plan, Twin *twin, pid_t process, const GArray *mutators);
