/* Estimates how long malloc takes to free dead structures, by timing a sample of them. */
#pragma once

#include "workloads/core/workload.h"

typedef void structure_releaser(runner *self, gc_ref dead);

void release_exactly(runner *self, gc_ref dead, structure_releaser *releaser);
void release_as_sample(runner *self, gc_ref dead, structure_releaser *releaser);
void release_sample_add(release_sample *sample, int64_t ns);
void release_sample_restart(runner *self);
/* Estimates the time spent releasing since the restart. Returns false if too few were timed. */
bool release_estimate_ns(const runner *self, uint64_t *ns);
