#include "gc/mechanisms/large_space.h"

#include <string.h>

gc_object *gc_large_space_allocate(gc_large_space *space, size_t size, size_t keep_free,
                                   bool young) {
    size_t block = gc_block_take_run(space->blocks, size, keep_free,
                                     young ? GC_BLOCK_YOUNG_LARGE : space->old_state);
    return block == GC_NO_BLOCK ? NULL : (gc_object *)gc_block_start(space->blocks, block);
}

void gc_large_space_free_young(gc_large_space *space, const gc_heap *heap) {
    gc_block_space *blocks = space->blocks;
    const uint8_t *end = blocks->states + blocks->count;
    for (const uint8_t *state = blocks->states;
         (state = memchr(state, GC_BLOCK_YOUNG_LARGE, (size_t)(end - state)));) {
        size_t block = (size_t)(state - blocks->states);
        gc_object *object = (gc_object *)gc_block_start(blocks, block);
        size_t size = gc_header_size(object->header);
        gc_poison(heap, object, size);
        gc_block_free(blocks, block, gc_blocks_for(size));
    }
}
