#include "gc/mechanisms/nursery.h"

/* A slice is handed out in parts, so that a busy thread can borrow from an idle one. */
enum { BUFFERS_PER_SLICE = 4 };

size_t gc_nursery_footprint(const gc_heap *heap, size_t slice_bytes) {
    return gc_round_up(heap->config.threads * (slice_bytes + sizeof(gc_bump_space)),
                       heap->page_bytes);
}

void gc_nursery_init(gc_nursery *nursery, gc_heap *heap, size_t slice_bytes) {
    unsigned threads = heap->config.threads;
    nursery->bytes = threads * slice_bytes;
    nursery->base = gc_heap_carve(heap, nursery->bytes);
    nursery->slices = gc_heap_carve(heap, threads * sizeof(gc_bump_space));
    for (unsigned i = 0; i < threads; i++) {
        nursery->slices[i].base = nursery->base + i * slice_bytes;
        nursery->slices[i].size_bytes = slice_bytes;
    }
}

static bool refill(gc_bump_space *slice, gc_mutator *self, size_t size) {
    size_t bytes = gc_max(size, slice->size_bytes / BUFFERS_PER_SLICE);
    char *start = gc_bump_space_take(slice, size, &bytes);
    if (start)
        gc_grant_buffer(self, start, bytes);
    return start != NULL;
}

/* A thread that keeps pace is about to fill its slice as well, and borrowing the end of it would
 * only move cache lines. Threads that share a CPU take turns, so there all is lent. */
static bool borrow(gc_nursery *nursery, gc_mutator *self, size_t size) {
    const gc_config *config = &self->heap->config;
    for (unsigned i = 1; i < config->threads; i++) {
        gc_bump_space *slice = &nursery->slices[(self->index + i) % config->threads];
        bool lagging = gc_bump_space_top(slice) < slice->size_bytes / 2;
        if ((lagging || config->threads > config->cpus) && refill(slice, self, size))
            return true;
    }
    return false;
}

gc_object *gc_nursery_allocate(gc_nursery *nursery, gc_mutator *self, size_t size) {
    gc_object *object = gc_take_from_buffer(self, size);
    if (!object &&
        (refill(&nursery->slices[self->index], self, size) || borrow(nursery, self, size)))
        object = gc_take_from_buffer(self, size);
    return object;
}

void gc_nursery_empty(gc_nursery *nursery, const gc_heap *heap) {
    for (unsigned i = 0; i < heap->config.threads; i++) {
        gc_bump_space *slice = &nursery->slices[i];
        gc_poison(heap, slice->base, gc_bump_space_top(slice));
        gc_bump_space_rewind(slice, 0);
    }
}
