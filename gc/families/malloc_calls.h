/* malloc and free, from whichever library serves them in this process. */
#pragma once

#include "gc/families/no_barrier.h"

#include <stdlib.h>

#define GC_FAMILY_POLLS 0
#define GC_NEEDS_RELEASE 1

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)pointer_free;
    gc_object *object = malloc(size);
    if (GC_UNLIKELY(!object))
        gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "malloc returned null");
    return object;
}

GC_INLINE void gc_family_release(gc_object *object) {
    free(object);
}
