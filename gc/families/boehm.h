/* The Boehm-Demers-Weiser collector's own allocation calls. */
#pragma once

#include "gc/adapters/boehm.h"
#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"

#define GC_FAMILY_COLLECTORS &gc_boehm

/* Never null: the adapter's out-of-memory function does not return. */
GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)mutator;
    return pointer_free ? GC_MALLOC_ATOMIC(size) : GC_MALLOC(size);
}
