#include "gc/mechanisms/nursery.h"

/* A slice is handed out in parts, so that a busy thread can borrow from an idle one. */
enum { BUFFERS_PER_SLICE = 4 };
#define MAX_BUFFER_BYTES (256 * GC_KIB)

/* A slice defaults to the L2 cache's size, within these bounds. Below the minimum, a pause's fixed
 * cost outweighs the misses saved; above the maximum, that cost is already small. */
#define MIN_DEFAULT_SLICE_BYTES (512 * GC_KIB)
#define MAX_DEFAULT_SLICE_BYTES GC_MIB
/* The cap is needed since a nursery and its reserve take over twice the nursery's size. */
enum { MAX_DEFAULT_NURSERY_FRACTION = 8 };

size_t gc_nursery_default_slice(const gc_config *config) {
    size_t bytes =
        gc_min(gc_max(config->cache_bytes, MIN_DEFAULT_SLICE_BYTES), MAX_DEFAULT_SLICE_BYTES);
    return gc_min(bytes, config->min_bytes / MAX_DEFAULT_NURSERY_FRACTION / config->threads);
}

size_t gc_nursery_footprint(const gc_heap *heap, size_t bytes) {
    return bytes + gc_round_up(heap->config.threads * sizeof(gc_bump_space), heap->page_bytes);
}

void gc_nursery_init(gc_nursery *nursery, gc_heap *heap, size_t bytes) {
    nursery->bytes = bytes;
    nursery->base = gc_heap_carve(heap, bytes);
    nursery->slices = gc_heap_carve(heap, heap->config.threads * sizeof(gc_bump_space));
}

void gc_nursery_place(gc_nursery *nursery, const gc_heap *heap, char *start, size_t bytes) {
    size_t slice_bytes = bytes / heap->config.threads / GC_CACHE_LINE_BYTES * GC_CACHE_LINE_BYTES;
    for (unsigned i = 0; i < heap->config.threads; i++) {
        nursery->slices[i].base = start + i * slice_bytes;
        nursery->slices[i].size_bytes = slice_bytes;
    }
    gc_nursery_limit(nursery, slice_bytes, BUFFERS_PER_SLICE);
}

void gc_nursery_limit(gc_nursery *nursery, size_t bytes, unsigned buffers) {
    nursery->slice_limit_bytes = gc_min(bytes, nursery->slices->size_bytes);
    nursery->buffer_bytes =
        gc_round_up(gc_min(nursery->slice_limit_bytes / buffers, MAX_BUFFER_BYTES), GC_WORD_BYTES);
}

/* Relaxed order is enough for the credit, which publishes nothing. */
static void add_credit(gc_nursery *nursery, size_t bytes) {
    if (bytes > 0)
        atomic_fetch_add_explicit(&nursery->credit_bytes, bytes, memory_order_relaxed);
}

bool gc_nursery_set_aside(gc_nursery *nursery, size_t bytes) {
    size_t credit = atomic_load_explicit(&nursery->credit_bytes, memory_order_relaxed);
    while (credit >= bytes)
        if (atomic_compare_exchange_weak_explicit(&nursery->credit_bytes, &credit, credit - bytes,
                                                  memory_order_relaxed, memory_order_relaxed))
            return true;
    size_t count = (bytes + GC_LEAST_FILL_BYTES - 1) / GC_LEAST_FILL_BYTES;
    if (!gc_block_set_aside(nursery->old, count, nursery->reserve_blocks))
        return false;
    nursery->blocks_set_aside += count;
    add_credit(nursery, count * GC_LEAST_FILL_BYTES - bytes);
    return true;
}

void gc_nursery_release_blocks(gc_nursery *nursery) {
    if (nursery->blocks_set_aside == 0)
        return;
    gc_block_count_free(nursery->old, atomic_exchange(&nursery->blocks_set_aside, 0), 0);
    nursery->credit_bytes = 0;
}

/* Returns how much of a buffer at this offset in a slice the reserve does not cover. */
static size_t unassured_bytes(const gc_nursery *nursery, size_t offset, size_t bytes) {
    return gc_min(bytes, offset + bytes - gc_min(offset + bytes, nursery->assured_bytes));
}

/* Blocks are set aside first, so that a failure leaves the slice as it was. Only if another thread
 * takes from the slice meanwhile are more needed afterwards. */
static bool refill(gc_nursery *nursery, gc_bump_space *slice, gc_mutator *self, size_t size) {
    size_t top = gc_bump_space_top(slice);
    if (top >= nursery->slice_limit_bytes || size > slice->size_bytes - top)
        return false;
    size_t bytes = gc_min(gc_max(size, nursery->buffer_bytes), slice->size_bytes - top);
    size_t covered = unassured_bytes(nursery, top, bytes);
    if (covered > 0 && !gc_nursery_set_aside(nursery, covered))
        return false;
    char *start = gc_bump_space_take(slice, size, &bytes);
    size_t needed = start ? unassured_bytes(nursery, (size_t)(start - slice->base), bytes) : 0;
    add_credit(nursery, covered - gc_min(covered, needed));
    if (!start || (needed > covered && !gc_nursery_set_aside(nursery, needed - covered)))
        return false;
    gc_grant_buffer(self, start, bytes);
    return true;
}

/* Only a lagging thread lends its slice. One that keeps pace will soon fill it, so borrowing would
 * only move cache lines. Threads that share a CPU take turns, so then every slice is lent. */
static bool borrow(gc_nursery *nursery, gc_mutator *self, size_t size) {
    const gc_config *config = &self->heap->config;
    for (unsigned i = 1; i < config->threads; i++) {
        gc_bump_space *slice = &nursery->slices[(self->index + i) % config->threads];
        bool lagging = gc_bump_space_top(slice) < nursery->slice_limit_bytes / 2;
        if ((lagging || config->threads > config->cpus) && refill(nursery, slice, self, size))
            return true;
    }
    return false;
}

gc_object *gc_nursery_allocate(gc_nursery *nursery, gc_mutator *self, size_t size) {
    gc_object *object = gc_take_from_buffer(self, size);
    if (!object &&
        (refill(nursery, &nursery->slices[self->index], self, size) || borrow(nursery, self, size)))
        object = gc_take_from_buffer(self, size);
    return object;
}

void gc_nursery_empty(gc_nursery *nursery, const gc_mutator *owner) {
    gc_bump_space *slice = &nursery->slices[owner->index];
    gc_poison(owner->heap, slice->base, gc_bump_space_top(slice));
    gc_bump_space_rewind(slice, 0);
}
