/* Bump allocation, and a barrier that logs each old slot that comes to hold a young object. */
#pragma once

#include "gc/families/traced.h"
#include "gc/mechanisms/line_space.h"
#include "gc/mechanisms/remembered_set.h"

extern const gc_collector gc_gen;
#define GC_FAMILY_COLLECTORS &gc_gen

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)pointer_free;
    if (GC_UNLIKELY(size > GC_MAX_MEDIUM_BYTES))
        return gc_allocate_slow(mutator, size);
    return gc_bump(mutator, size);
}

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    if (GC_UNLIKELY(into->header & GC_HEADER_OLD))
        gc_remember(mutator, into->slots + first, count);
}
