/* Size classes: every multiple of 8 bytes up to 128, then four for each doubling, so that a cell
 * wastes under a fifth of itself. For a constant size, all of this folds away. */
#pragma once

#include "gc/mechanisms/block_space.h"

#define GC_EXACT_CELL_BYTES ((size_t)128)
#define GC_MAX_CELL_BYTES ((size_t)16384)
enum { GC_EXACT_CLASSES = 16, GC_CELL_SIZES = GC_EXACT_CLASSES + 7 * 4 };
/* Each size has a second, *bare* class, for collectors that keep objects without references apart:
 * those can be marked without being read. */
enum { GC_CLASS_COUNT = 2 * GC_CELL_SIZES };

/* Free cells that lie side by side. The fast path stops at `limit`, which is `end` unless --stress
 * wants to see every allocation. */
typedef struct gc_cell_run {
    char *cursor, *limit, *end;
    char *next_run;
} gc_cell_run;

typedef struct gc_cell_allocator {
    gc_cell_run runs[GC_CLASS_COUNT];
    gc_block_rover block_rover;
} gc_cell_allocator;

typedef struct gc_cell_mutator {
    gc_mutator base;
    gc_cell_allocator cells;
    bool wants_bare_cell; /* tells the slow path which class to use */
} gc_cell_mutator;

/* Returns log2 of the spacing of classes near `size`, which is above GC_EXACT_CELL_BYTES. */
GC_INLINE size_t gc_class_step_shift(size_t size) {
    return (size_t)(63 - __builtin_clzll(size - 1)) - 2;
}

GC_INLINE size_t gc_size_class(size_t size) {
    if (size <= GC_EXACT_CELL_BYTES)
        return size / GC_WORD_BYTES - 1;
    size_t shift = gc_class_step_shift(size);
    return GC_EXACT_CLASSES + (shift - 5) * 4 + ((size - 1) >> shift) - 4;
}

GC_INLINE size_t gc_class_for(size_t size, bool bare) {
    return gc_size_class(size) + (bare ? GC_CELL_SIZES : 0);
}

GC_INLINE bool gc_class_is_bare(size_t size_class) {
    return size_class >= GC_CELL_SIZES;
}

/* The class of the same size that is not bare. */
GC_INLINE size_t gc_ordinary_class(size_t size_class) {
    return gc_class_is_bare(size_class) ? size_class - GC_CELL_SIZES : size_class;
}

GC_INLINE size_t gc_cell_size(size_t size) {
    if (size <= GC_EXACT_CELL_BYTES)
        return size;
    return gc_round_up(size, (size_t)1 << gc_class_step_shift(size));
}

GC_INLINE size_t gc_class_cell_size(size_t size_class) {
    size_class = gc_ordinary_class(size_class);
    if (size_class < GC_EXACT_CLASSES)
        return (size_class + 1) * GC_WORD_BYTES;
    size_t step = size_class - GC_EXACT_CLASSES;
    return (5 + step % 4) << (5 + step / 4);
}

/* This is the allocation fast path of a gc_cell_mutator. */
GC_INLINE gc_object *gc_take_cell_of_kind(gc_mutator *mutator, size_t size, bool bare) {
    if (GC_UNLIKELY(size > GC_MAX_CELL_BYTES))
        return gc_allocate_slow(mutator, size);
    gc_cell_mutator *self = (gc_cell_mutator *)mutator;
    gc_cell_run *run = &self->cells.runs[gc_class_for(size, bare)];
    char *cell = run->cursor;
    if (GC_UNLIKELY(cell == run->limit)) {
        self->wants_bare_cell = bare;
        return gc_allocate_slow(mutator, size);
    }
    run->cursor = cell + gc_cell_size(size);
    return (gc_object *)cell;
}

GC_INLINE gc_object *gc_take_cell(gc_mutator *mutator, size_t size) {
    return gc_take_cell_of_kind(mutator, size, false);
}
