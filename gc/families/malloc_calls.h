/* malloc and free, from whichever library serves them in this process. */
#pragma once

#include "gc/families/no_barrier.h"

#include <stdlib.h>

#define GC_FAMILY_POLLS 0
#define GC_NEEDS_RELEASE 1
#define GC_HAS_SCOPES 0

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    gc_object *object = malloc(gc_shape_size(slots, bytes));
    if (GC_UNLIKELY(!object))
        gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "malloc returned null");
    return gc_stamp(object, slots, bytes);
}

GC_INLINE void gc_family_release(gc_object *object) {
    free(object);
}
