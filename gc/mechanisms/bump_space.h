/* One contiguous space, handed to threads from its start in buffers. */
#pragma once

#include "gc/collector.h"

typedef struct gc_bump_space {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t top_bytes;
    char *base;
    size_t size_bytes;
} gc_bump_space;

/* Claims up to `*bytes`, or nothing if fewer than `least_bytes` are left. */
char *gc_bump_space_take(gc_bump_space *space, size_t least_bytes, size_t *bytes);
/* Allocates from the thread's buffer, refilling it if need be. Null when the space is full. */
gc_object *gc_bump_space_allocate(gc_bump_space *space, gc_mutator *self, size_t size);

/* Relaxed, here and in gc_bump_space_take: the top only divides memory between threads, and
 * pauses order everything else. */
GC_INLINE size_t gc_bump_space_top(const gc_bump_space *space) {
    return atomic_load_explicit(&space->top_bytes, memory_order_relaxed);
}

GC_INLINE void gc_bump_space_rewind(gc_bump_space *space, size_t top_bytes) {
    atomic_store_explicit(&space->top_bytes, top_bytes, memory_order_relaxed);
}
