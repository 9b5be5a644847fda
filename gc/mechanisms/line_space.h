/* An old space in the manner of Blackburn and McKinley's Immix: blocks are divided into lines, a
 * collection marks the lines that live objects touch, and survivors are bump-allocated into the
 * holes between them. There is nothing to sweep but the line marks.
 *
 * Small pointer-free objects ("leaves") have blocks of their own, and are marked without being
 * read. Fragmentation is undone by sliding the whole space together. */
#pragma once

#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/compactor.h"

#define GC_LINE_BYTES ((size_t)256)
#define GC_MAX_LEAF_BYTES ((size_t)64)
/* Anything larger could waste over a quarter of a block, and takes a run of blocks instead. */
#define GC_MAX_MEDIUM_BYTES (GC_BLOCK_BYTES / 4)

enum { GC_BLOCK_LEAVES = GC_BLOCK_OWNER_STATES, GC_BLOCK_MIXED, GC_BLOCK_YOUNG_LARGE };

typedef struct gc_line_space {
    gc_block_space blocks;
    gc_compactor compactor;
    uint8_t *line_marks;
    gc_block_list leaf_holes, mixed_holes;
    size_t last_resort_blocks; /* so many free ones are left alone while any hole will do */
} gc_line_space;

typedef struct gc_hole {
    char *cursor, *limit;
    size_t next_line; /* where to look for the same block's next hole */
} gc_hole;

/* One thread's place in the space. Medium objects that don't fit the next few mixed holes go to a
 * block of their own, rather than skip any more. */
typedef struct gc_line_allocator {
    gc_hole leaves, mixed, overflow;
    gc_block_rover block_rover;
} gc_line_allocator;

void gc_line_space_init(gc_line_space *space, gc_heap *heap, size_t max_bytes);
void gc_line_space_resize(gc_line_space *space, gc_heap *heap, size_t bytes);
/* The free blocks that are sure to hold this many bytes of objects, whatever their sizes. */
size_t gc_line_space_worst_blocks(size_t bytes, unsigned allocators);

/* Every allocator must be reset before gc_line_space_mark_sweep or gc_line_space_compact. */
void gc_line_allocator_reset(gc_line_allocator *allocator, gc_line_space *space,
                             const gc_mutator *owner);
/* Both need every reachable object to be in the space, and return the bytes that stay in use:
 * whole lines for the first, exact for the second. They flag survivors as old. */
size_t gc_line_space_mark_sweep(gc_line_space *space, gc_mutator *self);
size_t gc_line_space_compact(gc_line_space *space, gc_mutator *self);

/* For a mutator that allocates here directly. Null where it would take a last resort. */
gc_object *gc_line_space_allocate(gc_line_space *space, gc_line_allocator *allocator,
                                  gc_mutator *self, size_t size);

__attribute__((nonnull)) gc_hole *gc_line_space_find_hole(gc_line_space *space,
                                                          gc_line_allocator *allocator,
                                                          gc_hole *tried, size_t size);

GC_INLINE bool gc_hole_fits(const gc_hole *hole, size_t size) {
    return (uintptr_t)hole->cursor + size <= (uintptr_t)hole->limit;
}

/* A hole with room for the object at its cursor. The caller has kept enough blocks free. */
GC_INLINE gc_hole *gc_line_space_hole_for(gc_line_space *space, gc_line_allocator *allocator,
                                          size_t size, bool pointer_free) {
    gc_hole *hole =
        pointer_free && size <= GC_MAX_LEAF_BYTES ? &allocator->leaves : &allocator->mixed;
    if (GC_UNLIKELY(!gc_hole_fits(hole, size)))
        return gc_line_space_find_hole(space, allocator, hole, size);
    return hole;
}
