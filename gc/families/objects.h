/* This family is gen with a write barrier that remembers each old object holding a young one. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/generational_allocation.h"
#include "gc/mechanisms/remembered_objects.h"

#define GC_FAMILY_COLLECTORS GC_GEN_COLLECTORS

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    if (GC_UNLIKELY((gc_header_of(into) & (GC_HEADER_OLD | GC_HEADER_REMEMBERED)) == GC_HEADER_OLD))
        gc_remember_object(mutator, into, into->slots + first, count);
}
