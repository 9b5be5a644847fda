/* Marking that sets the bit of every live word, so that a slot's bit tells whether it is alive. */
#pragma once

#include "gc/mechanisms/bitmap.h"

/* A chunk is a part of the space that stays in a core's cache while one thread works on it. */
#define GC_CHUNK_BYTES (128 * GC_KIB)

typedef struct gc_extent_marks {
    char *base;
    uint64_t *bits;
    /* Unless this is null, it gets the end bit of the object that reaches into each chunk. */
    size_t *overhangs;
} gc_extent_marks;

/* All reachable objects must lie in the first `bytes`, a multiple of GC_BITMAP_SPAN_BYTES. */
void gc_mark_extents(gc_extent_marks *marks, gc_mutator *self, size_t bytes);

GC_INLINE size_t gc_extent_bit(const gc_extent_marks *marks, const void *address) {
    return (size_t)((const char *)address - marks->base) / GC_WORD_BYTES;
}

GC_INLINE bool gc_extent_is_marked(const gc_extent_marks *marks, const void *address) {
    return gc_bitmap_test(marks->bits, gc_extent_bit(marks, address));
}
