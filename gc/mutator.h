/* The per-thread state that inline fast paths use, and the slow paths that they fall back on. */
#pragma once

#include "gc/core/failure.h"
#include "gc/core/signal.h"
#include "gc/heap.h"
#include "gc/mechanisms/buffer.h"

#include <stdatomic.h>

#define GC_CACHE_LINE_BYTES 64
#define GC_MAX_ROOTS 1024

/* A collector's own per-thread state embeds this as its first member. */
struct gc_mutator {
    /* Bump allocation. `limit` is also the safepoint poll: a stop request sets it to 0. */
    char *cursor;
    _Atomic uintptr_t limit;
    char *buffer_end;
    uint64_t granted_bytes; /* handed to this thread, and not given back: used or still buffered */

    gc_heap *heap;
    unsigned index;
    bool attached;
    bool wants_collection;
    uint64_t stress_mark_bytes;
    uint64_t lazy_sweep_ns;
    struct gc_sampler *sampler; /* null unless this thread's objects are sampled */

    gc_finalizer *finalizer;
    void *finalizer_data;
    gc_buffer finalizable;        /* of gc_ref: weak references */
    size_t old_finalizable_bytes; /* the prefix of `finalizable` that minor collections skip */

    /* A thread uses these when it takes part in a collection. */
    gc_buffer work;
    pthread_t helper_thread;
    /* This is a helper's CPU time in pauses or, while it is in one, minus its time outside them. */
    _Atomic int64_t helper_clock_ns;

    /* The thread that stops the world watches this, so it has a cache line to itself. */
    _Alignas(GC_CACHE_LINE_BYTES) gc_signal running;

    _Alignas(GC_CACHE_LINE_BYTES) size_t root_count;
    gc_buffer dead; /* of gc_ref: roots, until their finalizers have run */
    gc_ref roots[GC_MAX_ROOTS];
};

/* A handle is a root. Any attached thread may use it until its owner pops it or detaches. */
typedef struct gc_handle {
    gc_ref *slot;
} gc_handle;

/* Names the place in a program that allocates, for collectors that learn from it. */
typedef unsigned gc_site;

typedef enum { GC_ALLOCATED, GC_RELEASED, GC_EVENTS } gc_event;

gc_object *gc_allocate_slow(gc_mutator *mutator, size_t size);
/* Allocates a large object for a family that sets GC_TAGGED_ABOVE_BYTES. */
gc_ref gc_allocate_tagged(gc_mutator *mutator, size_t slots, size_t bytes);
void gc_poll_slow(gc_mutator *mutator);

GC_INLINE uintptr_t gc_limit(gc_mutator *mutator) {
    /* Relaxed: a stale limit only delays the stop; the slow path does the synchronising. */
    return atomic_load_explicit(&mutator->limit, memory_order_relaxed);
}

GC_INLINE gc_object *gc_bump(gc_mutator *mutator, size_t size) {
    char *start = mutator->cursor;
    if (GC_UNLIKELY((uintptr_t)start + size > gc_limit(mutator)))
        return gc_allocate_slow(mutator, size);
    mutator->cursor = start + size;
    return (gc_object *)start;
}
