/* A non-moving space: each block holds cells of one size class, or is part of one large object.
 *
 * A pause only marks, and sorts blocks by their count of marks. The cells of a partly live block
 * are swept later, by the mutator that is about to allocate from it. Mutators are
 * gc_cell_mutators. */
#pragma once

#include "gc/mechanisms/bitmap.h"
#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/size_classes.h"

typedef struct gc_cell_space {
    gc_block_space blocks;
    uint64_t *marks;
    size_t live_bytes;
    gc_block_list unswept[GC_CLASS_COUNT];
} gc_cell_space;

void gc_cell_space_init(gc_cell_space *space, gc_heap *heap, size_t max_bytes);
void gc_cell_space_resize(gc_cell_space *space, gc_heap *heap, size_t bytes);
gc_object *gc_cell_space_allocate(gc_cell_space *space, gc_mutator *self, size_t size);
size_t gc_cell_buffered_bytes(const gc_mutator *mutator);

void gc_cell_space_begin_marking(gc_cell_space *space, gc_heap *heap);
void gc_cell_space_end_marking(gc_cell_space *space, gc_heap *heap);

/* True for the first to mark it. */
GC_INLINE bool gc_cell_space_mark(gc_cell_space *space, const gc_object *object, bool shared) {
    return gc_bitmap_mark(space->marks, gc_block_offset(&space->blocks, object) / GC_WORD_BYTES,
                          shared);
}
