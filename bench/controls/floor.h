/* The family of the floor: bump allocation, and no barrier. */
#pragma once

#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"

extern const gc_collector gc_floor;
#define GC_FAMILY_COLLECTORS &gc_floor

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)pointer_free;
    return gc_bump(mutator, size);
}
