/* A long table of references on the heap, in chunks, with a cursor that goes round it. As roots,
 * it would be scanned by every minor collection; as one array, it would be a large object. It owns
 * its entries, so under `region` it holds their scopes. */
#pragma once

#include "gc/gc.h"
#include "workloads/core/random.h"
#include "workloads/core/workload.h"

#define RING_CHUNK_SLOTS ((size_t)256)

typedef struct ring {
    gc_handle spine;
    size_t length, cursor;
} ring;

/* Every entry of a new ring is null. */
ring ring_create(runner *self, size_t length);
/* Returns how many entries of this size fit in `bytes` with their slots, but at least 1. */
size_t ring_length_for(uint64_t bytes, uint64_t entry_bytes);
uint64_t ring_bytes(size_t length);

GC_INLINE gc_ref ring_get(const ring *r, size_t index) {
    return gc_load_owned(gc_load(gc_get(r->spine), index / RING_CHUNK_SLOTS),
                         index % RING_CHUNK_SLOTS);
}

GC_INLINE void ring_set(runner *self, const ring *r, size_t index, gc_ref value) {
    gc_store_owned(self->mutator, gc_load(gc_get(r->spine), index / RING_CHUNK_SLOTS),
                   index % RING_CHUNK_SLOTS, value);
}

GC_INLINE size_t ring_after(const ring *r, size_t index) {
    return index + 1 == r->length ? 0 : index + 1;
}

/* Moves the cursor to a random group of entries. The length is a multiple of `group`. */
GC_INLINE void ring_aim_at_random(runner *self, ring *r, size_t group) {
    r->cursor = group * random_below(&self->random, r->length / group);
}

/* Puts a value at the cursor, which moves on, and returns what was there. */
GC_INLINE gc_ref ring_replace(runner *self, ring *r, gc_ref value) {
    gc_ref replaced = ring_get(r, r->cursor);
    ring_set(self, r, r->cursor, value);
    r->cursor = ring_after(r, r->cursor);
    return replaced;
}

typedef void ring_visitor(runner *self, gc_ref entry);
/* Visits each entry that is not null, by index. The visitor must not allocate. */
void ring_each(runner *self, const ring *r, ring_visitor *visit);
