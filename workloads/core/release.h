#pragma once

#include "gc/gc.h"
#include "workloads/core/release_timing.h"

GC_INLINE void release_sampling(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (GC_UNLIKELY(--self->releases.countdown == 0))
        release_as_sample(self, dead, releaser);
    else
        releaser(self, dead);
}

static inline void release_scope(runner *self, gc_ref member) {
    gc_close_scope(self->mutator, member);
}

/* Under a tracing collector, the functions below compile to nothing. */

/* Releases part of a structure. With scopes, the part stays until its scope is closed. */
GC_INLINE void release(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (GC_NEEDS_RELEASE)
        release_sampling(self, dead, releaser);
}

/* Releases a structure that was given a scope of its own. */
GC_INLINE void release_whole(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (GC_NEEDS_RELEASE || GC_HAS_SCOPES)
        release_sampling(self, dead, GC_HAS_SCOPES ? release_scope : releaser);
}

GC_INLINE void release_whole_timed(runner *self, gc_ref dead, structure_releaser *releaser) {
    if (GC_NEEDS_RELEASE || GC_HAS_SCOPES)
        release_exactly(self, dead, GC_HAS_SCOPES ? release_scope : releaser);
}

static inline void release_object(runner *self, gc_ref object) {
    gc_release(self->mutator, object);
}
