/* Allocation from a run of free cells of the object's size class. */
#pragma once

#include "gc/families/traced.h"
#include "gc/mechanisms/size_classes.h"

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    return gc_stamp(gc_take_cell(mutator, gc_shape_size(slots, bytes)), slots, bytes);
}
