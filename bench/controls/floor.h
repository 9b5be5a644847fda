/* The family of the floor: bump allocation, and no barrier. */
#pragma once

#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"

extern const gc_collector gc_floor;
#define GC_FAMILY_COLLECTORS &gc_floor

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    return gc_stamp(gc_bump(mutator, gc_shape_size(slots, bytes)), slots, bytes);
}
