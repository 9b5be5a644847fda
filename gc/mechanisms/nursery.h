/* One contiguous nursery, in a slice for each thread, so that a thread keeps reusing memory that
 * is in its own cache and on its own NUMA node. */
#pragma once

#include "gc/mechanisms/bump_space.h"

typedef struct gc_nursery {
    char *base;
    size_t bytes;
    gc_bump_space *slices;
} gc_nursery;

/* The heap that it takes, with its table. `slice_bytes` is a multiple of the page size. */
size_t gc_nursery_footprint(const gc_heap *heap, size_t slice_bytes);
void gc_nursery_init(gc_nursery *nursery, gc_heap *heap, size_t slice_bytes);
gc_object *gc_nursery_allocate(gc_nursery *nursery, gc_mutator *self, size_t size);
void gc_nursery_empty(gc_nursery *nursery, const gc_heap *heap);

GC_INLINE bool gc_nursery_holds(const gc_nursery *nursery, const gc_object *object) {
    return (uintptr_t)object - (uintptr_t)nursery->base < nursery->bytes;
}
