#include "workloads/core/ring.h"

#include "workloads/core/sites.h"

static size_t chunks_for(size_t length) {
    return gc_round_up(length, RING_CHUNK_SLOTS) / RING_CHUNK_SLOTS;
}

ring ring_create(runner *self, size_t length) {
    gc_mutator *mutator = self->mutator;
    size_t chunks = chunks_for(length);
    gc_enter_scope(mutator, GC_NULL);
    gc_handle spine = gc_push(mutator, gc_alloc(mutator, SITE_RING, chunks, 0));
    for (size_t i = 0; i < chunks; i++) {
        size_t slots = gc_min(RING_CHUNK_SLOTS, length - i * RING_CHUNK_SLOTS);
        gc_ref chunk = gc_alloc(mutator, SITE_RING, slots, 0);
        gc_store(mutator, gc_get(spine), i, chunk);
    }
    self->objects += 1 + chunks;
    return (ring){spine, length, 0};
}

size_t ring_length_for(uint64_t bytes, uint64_t entry_bytes) {
    return gc_max(1, bytes / (entry_bytes + sizeof(gc_ref)));
}

uint64_t ring_bytes(size_t length) {
    size_t chunks = chunks_for(length);
    return gc_shape_size(chunks, 0) + chunks * gc_shape_size(0, 0) + length * sizeof(gc_ref);
}

void ring_each(runner *self, const ring *r, ring_visitor *visit) {
    for (size_t i = 0; i < r->length; i++) {
        gc_ref entry = ring_get(r, i);
        if (!gc_is_null(entry))
            visit(self, entry);
    }
}
