/* Work that any thread may take. Each thread puts its work in a lane of its own, so threads meet
 * only when one takes from another's lane. A zeroed bag is empty. */
#pragma once

#include "gc/mutator.h"

/* Beyond this many threads, some share a lane. */
#define GC_LANES 64

typedef struct gc_lane {
    /* The lock guards the lane, and publishes the objects that its items lead to. */
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic bool locked;
    gc_buffer items;
    uint64_t takes;
} gc_lane;

typedef struct gc_bag {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint64_t stocked; /* a bit for each lane with items */
    gc_lane lanes[GC_LANES];
} gc_bag;

GC_INLINE uint64_t gc_lane_bit(const gc_mutator *self) {
    return UINT64_C(1) << self->index % GC_LANES;
}

void gc_bag_put(gc_bag *bag, const gc_mutator *self, const void *items, size_t bytes);
/* Moves the newer half of a lane to `into`, but at most `most_items`. It tries the thread's own
 * lane first. Returns the bytes moved, which are 0 only if the bag was empty. */
size_t gc_bag_take(gc_bag *bag, const gc_mutator *self, gc_buffer *into, size_t item_bytes,
                   size_t most_items);
uint64_t gc_bag_takes(const gc_bag *bag);
void gc_bag_free(gc_bag *bag);

/* A backlog is a bag that also knows when all its work is done. A thread borrows some items, works
 * for a while, and returns what is left of them together with the new work that they led to. */
typedef struct gc_backlog {
    gc_bag bag;
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t pending_bytes; /* in the bag, or borrowed */
} gc_backlog;

/* Empties `items` into the backlog, in place of the `borrowed_bytes` that gc_bag_take gave. */
void gc_backlog_return(gc_backlog *backlog, const gc_mutator *self, gc_buffer *items,
                       size_t borrowed_bytes);

/* This pairs with gc_backlog_return, so a thread that finds the work done also sees its effects. */
GC_INLINE bool gc_backlog_is_done(const gc_backlog *backlog) {
    return atomic_load(&backlog->pending_bytes) == 0;
}
