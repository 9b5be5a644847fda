/* Objects too large to copy. Each takes a run of the old space's blocks, but starts young: the next
 * minor collection frees it unless it is reached, and promotes it in place if it is. */
#pragma once

#include "gc/mechanisms/block_space.h"

typedef struct gc_large_space {
    gc_block_space *blocks;
    uint8_t old_state; /* of the first block, once the object is old */
    size_t unit_bytes; /* the granularity at which the last block's tail can be reused */
} gc_large_space;

/* Returns null unless `keep_free` blocks remain. If not `young`, the object starts out old. */
gc_object *gc_large_space_allocate(gc_large_space *space, size_t size, size_t keep_free,
                                   bool young);
/* Frees the young large objects that the minor collection did not reach. */
void gc_large_space_free_young(gc_large_space *space, const gc_heap *heap);

/* Returns a large object's physical size. */
GC_INLINE size_t gc_large_size(const gc_large_space *space, size_t size) {
    return gc_round_up(size, space->unit_bytes);
}

/* These two accept any object in the space's blocks, large or not. */

GC_INLINE bool gc_large_space_is_young(const gc_large_space *space, const gc_object *object) {
    size_t block = gc_block_offset(space->blocks, object) / GC_BLOCK_BYTES;
    return gc_block_state(space->blocks, block) == GC_BLOCK_YOUNG_LARGE;
}

/* Returns true if the object was young and this caller won the race to promote it. */
GC_INLINE bool gc_large_space_promote(gc_large_space *space, const gc_object *object) {
    size_t block = gc_block_offset(space->blocks, object) / GC_BLOCK_BYTES;
    return gc_block_change_state(space->blocks, block, GC_BLOCK_YOUNG_LARGE, space->old_state);
}
