/* A free list for each type of object, in front of malloc and free. */
#pragma once

#include "gc/collectors/pool.h"
#include "gc/families/no_barrier.h"
#include "gc/families/tallied.h"

#define GC_FAMILY_COLLECTORS &gc_pool

#define GC_FAMILY_POLLS 0
#define GC_NEEDS_RELEASE 1
#define GC_HAS_SCOPES 0

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    size_t size = gc_shape_size(slots, bytes);
    if (GC_UNLIKELY(size > GC_POOLED_MAX_BYTES || !gc_free_lists[size / GC_WORD_BYTES].first))
        return gc_stamp(gc_pooled_allocate_slow(mutator, size), slots, bytes);
    return gc_stamp(gc_free_list_pop(&gc_free_lists[size / GC_WORD_BYTES]), slots, bytes);
}

GC_INLINE void gc_family_release(gc_object *object) {
    size_t size = gc_header_size(object->header);
    if (GC_UNLIKELY(size > GC_POOLED_MAX_BYTES || gc_free_lists[size / GC_WORD_BYTES].room == 0))
        gc_pooled_release_slow(object, size);
    else
        gc_free_list_push(&gc_free_lists[size / GC_WORD_BYTES], object);
}
