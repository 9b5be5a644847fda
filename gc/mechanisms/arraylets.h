/* Large objects in pieces, so that none needs contiguous space or a long step to clear, scan or
 * move.
 *
 * An object whose body is longer than a piece is a spine: its header, the first piece of its body,
 * and references to directories. A directory refers to leaves, which hold the rest. Both are
 * ordinary objects. Since the first piece is in place, an access needs no look at the header, and
 * one at a small constant index costs nothing. */
#pragma once

#include "gc/mechanisms/copy.h"
#include "gc/mutator.h"

/* With its header and one directory, a spine fills a cell of 4K. */
#define GC_PIECE_WORDS ((size_t)510)
#define GC_PIECE_BYTES (GC_PIECE_WORDS * GC_WORD_BYTES)

/* The sizes that these functions take are logical sizes. */
GC_INLINE bool gc_is_split(size_t size) {
    return size > GC_WORD_BYTES + GC_PIECE_BYTES;
}

GC_INLINE size_t gc_leaf_count(size_t size) {
    return (size / GC_WORD_BYTES - 2) / GC_PIECE_WORDS;
}

GC_INLINE size_t gc_directory_count(size_t size) {
    return (gc_leaf_count(size) + GC_PIECE_WORDS - 1) / GC_PIECE_WORDS;
}

/* Returns the size of the object's contiguous part: its spine, or all of it if it is not split. */
GC_INLINE size_t gc_spine_size(size_t size) {
    return gc_is_split(size) ? gc_shape_size(GC_PIECE_WORDS + gc_directory_count(size), 0) : size;
}

GC_INLINE gc_ref *gc_directory_slot(gc_object *spine, size_t leaf) {
    return &spine->slots[GC_PIECE_WORDS + leaf / GC_PIECE_WORDS];
}

/* Pieces move like any object, and references to them are updated only in pauses. */
GC_INLINE gc_ref *gc_leaf_slot(gc_object *spine, size_t leaf) {
    return &gc_current(*gc_directory_slot(spine, leaf)).object->slots[leaf % GC_PIECE_WORDS];
}

GC_INLINE gc_ref *gc_arraylet_word(gc_object *object, size_t word) {
    if (GC_UNLIKELY(word >= GC_PIECE_WORDS))
        return &gc_current(*gc_leaf_slot(object, word / GC_PIECE_WORDS - 1))
                    .object->slots[word % GC_PIECE_WORDS];
    return &object->slots[word];
}

void gc_arraylet_read(gc_object *from, size_t offset, void *bytes, size_t count);
void gc_arraylet_write(gc_object *into, size_t offset, const void *bytes, size_t count);

/* The mutator must be a gc_cell_mutator. Allocating each piece is a safepoint. */
gc_ref gc_allocate_split(gc_mutator *mutator, size_t slots, size_t bytes);
