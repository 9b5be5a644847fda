/* Two spaces that young survivors are copied between. Each may be divided into buckets, and then
 * an object's address tells how long it has been there. */
#pragma once

#include "gc/mechanisms/bump_space.h"
#include "gc/mechanisms/copy.h"

enum { GC_MAX_BUCKETS = 2 };

typedef struct gc_survivor_spaces {
    gc_bump_space buckets[2][GC_MAX_BUCKETS];
    unsigned bucket_count;
    unsigned to;  /* which of the two is being filled, or was filled last */
    size_t bytes; /* of each; 0 where there are none */
    size_t chunk_bytes;
} gc_survivor_spaces;

/* The second space starts `distance` after `first`. `bytes` is a multiple of two cache lines. */
void gc_survivors_init(gc_survivor_spaces *spaces, const gc_heap *heap, char *first,
                       size_t distance, size_t bytes, unsigned bucket_count);
/* A minor collection calls the first of these at its start, and the second at its end. */
void gc_survivors_flip(gc_survivor_spaces *spaces);
void gc_survivors_empty_from_space(gc_survivor_spaces *spaces, const gc_heap *heap);
/* These two describe the space that was filled last. */
char *gc_survivors_start(const gc_survivor_spaces *spaces);
size_t gc_survivors_extent(const gc_survivor_spaces *spaces);

bool gc_survivors_refill(gc_survivor_spaces *spaces, unsigned bucket, gc_hole *hole, size_t size);

GC_INLINE bool gc_survivors_in_to_space(const gc_survivor_spaces *spaces, const gc_object *object) {
    return (uintptr_t)object - (uintptr_t)spaces->buckets[spaces->to][0].base < spaces->bytes;
}

/* Returns the bucket of a young object that is not yet copied. New objects are in bucket 0. */
GC_INLINE unsigned gc_survivors_bucket_of(const gc_survivor_spaces *spaces,
                                          const gc_object *object) {
    const gc_bump_space *last = &spaces->buckets[!spaces->to][1];
    return (uintptr_t)object - (uintptr_t)last->base < gc_bump_space_top(last);
}
