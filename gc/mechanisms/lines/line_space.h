/* An old space in the manner of Blackburn and McKinley's Immix: blocks are divided into lines, a
 * collection marks the lines that live objects touch, and survivors are bump-allocated into the
 * holes between them. There is nothing to sweep but the line marks.
 *
 * Small pointer-free objects ("leaves") have blocks of their own, and are marked without being
 * read. Fragmentation is undone by evacuating sparse blocks, or by sliding the whole space
 * together. */
#pragma once

#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/compactor.h"
#include "gc/mechanisms/copy.h"

#define GC_LINE_BYTES ((size_t)128)
#define GC_BLOCK_LINES (GC_BLOCK_BYTES / GC_LINE_BYTES)
#define GC_MAX_LEAF_BYTES ((size_t)64)
#define GC_MAX_STRIPES 64

/* The last two states are those of line_evacuation.h, and last until the sweep. */
enum {
    GC_BLOCK_LEAVES = GC_BLOCK_OWNER_STATES,
    GC_BLOCK_MIXED,
    GC_BLOCK_EVACUATING,
    GC_BLOCK_LOCKED,
};

/* One thread sweeps each stripe of the space, and an allocator searches its own stripe first. */
typedef struct gc_stripe {
    gc_block_list leaf_holes, mixed_holes;
    size_t marked_lines, listed_blocks; /* as of the last sweep */
} gc_stripe;

typedef struct gc_line_space {
    gc_block_space blocks;
    gc_compactor compactor;
    uint8_t *line_marks;
    const gc_heap *heap;
    size_t stripe_count;
    gc_stripe stripes[GC_MAX_STRIPES];
    size_t
        listed_blocks; /* partly free ones, less the opened_blocks that the owner has subtracted */
    size_t last_resort_blocks; /* free blocks kept back while any hole fits */
    gc_buffer destinations;    /* of each thread, during an evacuation */
    uint64_t evacuated_bytes;
} gc_line_space;

/* One thread's place in the space. Medium objects that don't fit the next few mixed holes go to a
 * block of their own, rather than skip any more. */
typedef struct gc_line_allocator {
    gc_hole leaves, mixed, overflow;
    gc_block_rover block_rover;
    size_t stripe;
    size_t opened_blocks; /* taken from the lists */
} gc_line_allocator;

void gc_line_space_init(gc_line_space *space, gc_heap *heap, size_t max_bytes);
void gc_line_space_resize(gc_line_space *space, gc_heap *heap, size_t bytes);
/* Returns how many free blocks are sure to hold `bytes` of objects, whatever their sizes. */
size_t gc_line_space_worst_blocks(size_t bytes, unsigned allocators);

/* Every allocator must be reset before the space is marked or compacted. */
void gc_line_allocator_reset(gc_line_allocator *allocator, gc_line_space *space,
                             const gc_mutator *owner);
size_t gc_line_space_marked_lines(const gc_line_space *space, size_t block);
/* Frees the lines that are not marked, and returns the bytes in the others. */
size_t gc_line_space_sweep(gc_line_space *space, gc_mutator *self);
/* Every reachable object must be in the space. Flags them as old, and returns their exact size.
 * They stay in the threads' shares of the space, unless the free room must be `in_one_piece`. */
size_t gc_line_space_compact(gc_line_space *space, gc_mutator *self, bool in_one_piece);

/* Allocates for a mutator. Returns null rather than use the last-resort blocks. */
gc_object *gc_line_space_allocate(gc_line_space *space, gc_line_allocator *allocator,
                                  gc_mutator *self, size_t size);

/* Returns null only if the last-resort blocks are needed and `last_resort` is false. */
gc_hole *gc_line_space_find_hole(gc_line_space *space, gc_line_allocator *allocator, gc_hole *tried,
                                 size_t size, bool last_resort);

/* Returns a hole with room for the object at its cursor. A caller that passes `last_resort` must
 * have kept enough blocks free. */
GC_INLINE gc_hole *gc_line_space_hole_for(gc_line_space *space, gc_line_allocator *allocator,
                                          size_t size, bool pointer_free, bool last_resort) {
    gc_hole *hole =
        pointer_free && size <= GC_MAX_LEAF_BYTES ? &allocator->leaves : &allocator->mixed;
    if (GC_UNLIKELY(!gc_hole_fits(hole, size)))
        return gc_line_space_find_hole(space, allocator, hole, size, last_resort);
    return hole;
}
