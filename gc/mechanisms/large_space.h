/* Objects too large to copy. Each takes a run of the old space's blocks, but starts young: the next
 * minor collection frees it unless it is reached, and promotes it in place if it is. */
#pragma once

#include "gc/mechanisms/line_space.h"

typedef struct gc_large_space {
    gc_block_space *blocks;
    _Atomic size_t young_bytes;
} gc_large_space;

/* Null unless `keep_free` blocks would be left. Unless `young`, only a major collection frees it.
 */
gc_object *gc_large_space_allocate(gc_large_space *space, gc_mutator *self, size_t size,
                                   size_t keep_free, bool young);
/* Ends a minor collection. */
void gc_large_space_free_young(gc_large_space *space, const gc_heap *heap);

/* Its physical size: the rest of its last block may be used again after a major collection. */
GC_INLINE size_t gc_large_size(size_t size) {
    return gc_round_up(size, GC_LINE_BYTES);
}

/* True if the object, which is in the blocks, was young and the caller is the one to promote it. */
GC_INLINE bool gc_large_space_promote(gc_large_space *space, const gc_object *object) {
    size_t block = gc_block_offset(space->blocks, object) / GC_BLOCK_BYTES;
    return gc_block_change_state(space->blocks, block, GC_BLOCK_YOUNG_LARGE, GC_BLOCK_MIXED);
}
