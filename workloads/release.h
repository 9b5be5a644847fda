/* Announcing that a structure has died, and estimating how long malloc takes to free it. */
#pragma once

#include "workloads/workload.h"

typedef void structure_releaser(runner *self, gc_ref dead);

void release_exactly(runner *self, gc_ref dead, structure_releaser *releaser);
void release_as_sample(runner *self, gc_ref dead, structure_releaser *releaser);
void release_sample_add(release_sample *sample, int64_t ns);
void release_sample_restart(runner *self);
/* The time spent releasing since the restart. False if too few releases were timed to tell. */
bool release_estimate_ns(const runner *self, uint64_t *ns);

/* Under a tracing collector, this is nothing at all. */
GC_INLINE void release(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (!GC_NEEDS_RELEASE)
        return;
    if (GC_UNLIKELY(--self->releases.countdown == 0))
        release_as_sample(self, dead, releaser);
    else
        releaser(self, dead);
}

GC_INLINE void release_always_timed(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (GC_NEEDS_RELEASE)
        release_exactly(self, dead, releaser);
}

static inline void release_object(runner *self, gc_ref object) {
    gc_release(self->mutator, object);
}
