/* A non-moving space: each block holds cells of one size class, or is part of one large object.
 *
 * After marking, blocks are sorted by their count of marks: the empty are freed, and the partly
 * live are listed. Their cells are swept later, by the thread that is about to allocate from them,
 * unless the space is `swept_in_advance`. */
#pragma once

#include "gc/mechanisms/bitmap.h"
#include "gc/mechanisms/size_classes.h"

enum { GC_BLOCK_LARGE_CELL = GC_BLOCK_OWNER_STATES, GC_BLOCK_FIRST_CLASS };

typedef struct gc_cell_space {
    gc_block_space blocks;
    const gc_heap *heap;
    uint64_t *marks;
    uint16_t *first_gaps; /* of each swept block: the offset of its first free cell */
    uint8_t *notes;       /* a byte for each block, for the collector's own use */
    bool swept_in_advance;
    size_t least_listed_bytes; /* sorting passes over a block with less room than this */
    _Atomic size_t live_bytes;
    gc_block_list partly_live[GC_CLASS_COUNT];
} gc_cell_space;

void gc_cell_space_init(gc_cell_space *space, gc_heap *heap, size_t max_bytes);
void gc_cell_space_resize(gc_cell_space *space, size_t bytes);
/* Returns how many free blocks are sure to hold `bytes` of small and medium objects. */
size_t gc_cell_space_worst_blocks(size_t bytes, unsigned allocators);

/* Refills an allocator's empty run. Returns false if that would not leave `keep_free` blocks. */
bool gc_cell_space_refill(gc_cell_space *space, gc_cell_allocator *allocator, gc_mutator *self,
                          size_t size_class, size_t keep_free);
/* Call this only in a pause. */
void gc_cell_allocator_reset(gc_cell_allocator *allocator, gc_cell_space *space,
                             const gc_mutator *owner);

/* These two require the collector's mutators to be gc_cell_mutators. */
gc_object *gc_cell_space_allocate(gc_cell_space *space, gc_mutator *self, size_t size);
size_t gc_cell_buffered_bytes(const gc_mutator *mutator);
/* Mutators keep their runs, since an object may have come from one earlier in the pause. */
void gc_cell_space_resize_under_mutators(gc_cell_space *space, size_t bytes);
/* Makes every mutator give up its runs of free cells. Call it in a pause. */
void gc_cell_space_retire_runs(gc_cell_space *space);

/* These need the world stopped and no allocator holding a run. The first does a whole collection,
 * and the others are its steps, for collectors that mark in their own way. */
void gc_cell_space_collect(gc_cell_space *space, gc_mutator *self);
void gc_cell_space_clear_marks(gc_cell_space *space, gc_mutator *self);
gc_object *gc_cell_space_survivor(void *data, gc_object *object);
void gc_cell_space_sort_all(gc_cell_space *space, gc_mutator *self);

/* Sorts one block that is in no list, and returns its live bytes. Mutators may be running. */
size_t gc_cell_space_sort(gc_cell_space *space, size_t block, uint8_t state);
size_t gc_cell_space_marked_cells(const gc_cell_space *space, size_t block);
void gc_cell_space_unmark_block(gc_cell_space *space, size_t block);
/* Returns the free bytes in a listed block. The space must be swept in advance. */
size_t gc_cell_space_gap_bytes(const gc_cell_space *space, size_t block);
void gc_cell_space_forget_lists(gc_cell_space *space);
/* Marks or unmarks each cell from `start` up to `end`. */
void gc_cell_space_paint(gc_cell_space *space, const char *start, const char *end,
                         size_t cell_bytes, bool marked);

GC_INLINE size_t gc_cell_space_bit(const gc_cell_space *space, const void *cell) {
    return gc_block_offset(&space->blocks, cell) / GC_WORD_BYTES;
}

/* Returns true only to the first caller that marks the object. */
GC_INLINE bool gc_cell_space_mark(gc_cell_space *space, const gc_object *object, bool shared) {
    return gc_bitmap_mark(space->marks, gc_cell_space_bit(space, object), shared);
}

GC_INLINE size_t gc_cell_physical_size(size_t size) {
    return size > GC_MAX_CELL_BYTES ? gc_round_up(size, GC_BLOCK_BYTES) : gc_cell_size(size);
}
