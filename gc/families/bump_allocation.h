#pragma once

#include "gc/families/traced.h"

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    return gc_stamp(gc_bump(mutator, gc_shape_size(slots, bytes)), slots, bytes);
}
