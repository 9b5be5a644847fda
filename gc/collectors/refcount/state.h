/* What the parts of refcount share. refcount.c has the algorithm's outline. */
#pragma once

#include "gc/collectors/refcount/barrier.h"
#include "gc/mechanisms/cell_space.h"

/* This bit flips at each backup trace, to show which counts the trace has yet to reset. */
#define PARITY UINT64_C(4)
#define COUNT_ONE UINT64_C(8)
#define COUNT_BITS UINT64_C(0xf8)

/* A new_run is a range of consecutive objects that were allocated in this epoch. */
typedef struct new_run {
    char *start, *end;
    size_t step_bytes;
} new_run;

typedef struct counting_mutator {
    gc_cell_mutator cells;
    gc_buffer increments, decrements; /* of gc_ref */
    gc_buffer held;                   /* of gc_ref: counted until the next pause */
    gc_buffer new_runs;
    uint64_t allocated_at_pause_bytes;

    gc_buffer touched; /* of size_t: the blocks that this thread is to sort */
    size_t freed_bytes;
} counting_mutator;

typedef struct counting_heap {
    gc_heap base;
    gc_cell_space space;
    uint64_t parity;
    size_t used_bytes;
    uint64_t allocated_at_pause_bytes;
    uint64_t epochs, traces, counted_bytes, traced_bytes;
} counting_heap;

GC_INLINE counting_mutator *mutator_at(const counting_heap *heap, size_t index) {
    return (counting_mutator *)gc_mutator_at(&heap->base, index);
}

/* Counts. Relaxed: the end of each task publishes them. */

GC_INLINE bool change_header(gc_object *object, uint64_t *seen, uint64_t header, bool shared) {
    if (shared)
        return __atomic_compare_exchange_n(&object->header, seen, header, true, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED);
    object->header = header;
    return true;
}

GC_INLINE bool is_stuck(uint64_t header) {
    return (header & COUNT_BITS) == COUNT_BITS;
}

GC_INLINE void increment(const gc_ref *refs, size_t count, bool shared) {
    for (size_t i = 0; i < count; i++) {
        if (!refs[i].object)
            continue;
        uint64_t header = gc_header_of(refs[i].object);
        while (!is_stuck(header) &&
               !change_header(refs[i].object, &header, header + COUNT_ONE, shared))
            continue;
    }
}

void counting_run_epoch(counting_heap *heap, gc_mutator *self);
/* Runs the backup trace. Call it straight after an epoch. */
void counting_trace(counting_heap *heap, gc_mutator *self);
/* Counts the thread's roots, until the next pause. */
void counting_hold_roots(counting_mutator *owner, bool shared);
void counting_sort_all(gc_cell_space *space, gc_mutator *self);
