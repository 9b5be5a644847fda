/* The Boehm-Demers-Weiser collector's own allocation calls. */
#pragma once

#include "gc/adapters/boehm.h"
#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"

#define GC_FAMILY_COLLECTORS &gc_boehm

/* The result is never null, since the adapter's out-of-memory function does not return. */
GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)mutator, (void)site;
    size_t size = gc_shape_size(slots, bytes);
    return gc_stamp(slots == 0 ? GC_MALLOC_ATOMIC(size) : GC_MALLOC(size), slots, bytes);
}
