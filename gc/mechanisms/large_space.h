/* Objects too large to copy. Each takes a run of the old space's blocks, but starts young: the next
 * minor collection frees it unless it is reached, and promotes it in place if it is. */
#pragma once

#include "gc/mechanisms/block_space.h"

typedef struct gc_large_space {
    gc_block_space *blocks;
    uint8_t old_state; /* of the first block, once the object is old */
    size_t unit_bytes; /* the old space can use the rest of the last block again in these */
} gc_large_space;

/* Null unless `keep_free` blocks would be left. Unless `young`, only a major collection frees it.
 */
gc_object *gc_large_space_allocate(gc_large_space *space, size_t size, size_t keep_free,
                                   bool young);
/* Ends a minor collection. */
void gc_large_space_free_young(gc_large_space *space, const gc_heap *heap);

/* Its physical size. */
GC_INLINE size_t gc_large_size(const gc_large_space *space, size_t size) {
    return gc_round_up(size, space->unit_bytes);
}

/* These two take any object in the blocks. */

GC_INLINE bool gc_large_space_is_young(const gc_large_space *space, const gc_object *object) {
    size_t block = gc_block_offset(space->blocks, object) / GC_BLOCK_BYTES;
    return gc_block_state(space->blocks, block) == GC_BLOCK_YOUNG_LARGE;
}

/* True if it was young, and the caller is the one to promote it. */
GC_INLINE bool gc_large_space_promote(gc_large_space *space, const gc_object *object) {
    size_t block = gc_block_offset(space->blocks, object) / GC_BLOCK_BYTES;
    return gc_block_change_state(space->blocks, block, GC_BLOCK_YOUNG_LARGE, space->old_state);
}
