/* This family is gen, and sticky immix, with a write barrier that logs each old-to-young slot. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/generational_allocation.h"

extern const gc_collector gc_immix;
#define GC_FAMILY_COLLECTORS GC_GEN_COLLECTORS, &gc_immix

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    if (GC_UNLIKELY(into->header & GC_HEADER_OLD) &&
        (count != 1 || GC_UNLIKELY(gc_may_be_young(mutator, into->slots[first]))))
        gc_remember(mutator, into->slots + first, count);
}
