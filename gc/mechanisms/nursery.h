/* The nursery has a slice for each thread, so that a thread keeps reusing memory that is in its own
 * cache and on its own NUMA node.
 *
 * A minor collection can't fail half way, so old blocks must be free for all that it might promote.
 * They are always reserved for the first part of each slice. The rest is used only as more can be
 * reserved, so a large nursery shrinks as the old space fills, as in Appel's collector. */
#pragma once

#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/bump_space.h"

typedef struct gc_nursery {
    char *base; /* of the whole young generation, survivor spaces included */
    size_t bytes;
    gc_bump_space *slices;
    size_t slice_limit_bytes; /* how much of each slice may be used */
    size_t buffer_bytes;

    gc_block_space *old;
    size_t assured_bytes; /* the part of each slice that the reserve always covers */
    size_t reserve_blocks;
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t blocks_set_aside;
    _Atomic size_t credit_bytes; /* what those can hold beyond what they were set aside for */
} gc_nursery;

size_t gc_nursery_default_slice(const gc_config *config);
/* Returns the nursery's size with its table. `bytes` is a multiple of the page size. */
size_t gc_nursery_footprint(const gc_heap *heap, size_t bytes);
void gc_nursery_init(gc_nursery *nursery, gc_heap *heap, size_t bytes);
/* Cuts this part of the young generation into slices. The nursery must be empty. */
void gc_nursery_place(gc_nursery *nursery, const gc_heap *heap, char *start, size_t bytes);
/* Until the next call, hands out only about `bytes` of each slice, in this many buffers. */
void gc_nursery_limit(gc_nursery *nursery, size_t bytes, unsigned buffers);
gc_object *gc_nursery_allocate(gc_nursery *nursery, gc_mutator *self, size_t size);
/* Empties one mutator's slice. */
void gc_nursery_empty(gc_nursery *nursery, const gc_mutator *owner);

/* Reserves blocks to promote `bytes` more. Returns false if that would cut into reserve_blocks. */
bool gc_nursery_set_aside(gc_nursery *nursery, size_t bytes);
/* Frees the blocks that were set aside, so that a minor collection can promote into them. */
void gc_nursery_release_blocks(gc_nursery *nursery);

GC_INLINE bool gc_nursery_holds(const gc_nursery *nursery, const gc_object *object) {
    return (uintptr_t)object - (uintptr_t)nursery->base < nursery->bytes;
}
