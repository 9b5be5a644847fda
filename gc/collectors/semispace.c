/* Cheney's copying collector. Mutators bump-allocate in one half of the heap; when it is full, the
 * world stops and one thread copies what is reachable to the other half, breadth first.
 *
 * Invariant: in to-space, objects before `scan` refer only to to-space. There is no barrier. */
#include "gc/core/weak.h"
#include "gc/mechanisms/bump_space.h"
#include "gc/mechanisms/copy.h"

typedef struct semispace_heap {
    gc_heap base;
    gc_bump_space active;
    char *reserve;
    size_t live_bytes;
    uint64_t copied_bytes;
} semispace_heap;

static size_t half_of(const gc_heap *heap, size_t bytes) {
    return gc_heap_units(heap, bytes, 2 * heap->page_bytes, 0) * heap->page_bytes;
}

static void init(gc_heap *base) {
    semispace_heap *heap = (semispace_heap *)base;
    heap->active.base = gc_heap_carve(base, half_of(base, base->config.max_bytes));
    heap->reserve = gc_heap_carve(base, half_of(base, base->config.max_bytes));
}

static void resize(gc_heap *heap, size_t bytes) {
    ((semispace_heap *)heap)->active.size_bytes = half_of(heap, bytes);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    return gc_bump_space_allocate(&((semispace_heap *)self->heap)->active, self, size);
}

/* Returns the new end of to-space. */
GC_INLINE char *evacuate(gc_ref *slots, size_t count, char *top) {
    for (size_t i = 0; i < count; i++) {
        gc_object *object = slots[i].object;
        if (!object)
            continue;
        if (!(object->header & GC_HEADER_FORWARDED))
            top += gc_move(object, top);
        slots[i].object = gc_forwardee(object->header);
    }
    return top;
}

static void flip(semispace_heap *heap) {
    char *from_space = heap->active.base;
    gc_poison(&heap->base, from_space, gc_bump_space_top(&heap->active));
    heap->active.base = heap->reserve;
    heap->reserve = from_space;
    gc_bump_space_rewind(&heap->active, heap->live_bytes);
}

/* Copies all that the references reach. */
static void evacuate_from(semispace_heap *heap, gc_ref *refs, size_t count) {
    char *scan = heap->reserve + heap->live_bytes;
    char *top = evacuate(refs, count, scan);
    while (scan < top) {
        gc_object *object = (gc_object *)scan;
        scan += gc_header_size(object->header);
        top = evacuate(object->slots, gc_header_slots(object->header), top);
    }
    heap->live_bytes = (size_t)(top - heap->reserve);
}

/* Objects that were on a `dead` list before this call may have been copied already. */
static void evacuate_dead(semispace_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        const gc_buffer *dead = &gc_mutator_at(&heap->base, i)->dead;
        for (size_t at = 0; at < gc_buffer_ref_count(dead); at++) {
            gc_ref *ref = &gc_buffer_refs(dead)[at];
            if ((uintptr_t)ref->object - (uintptr_t)heap->active.base < heap->active.size_bytes)
                evacuate_from(heap, ref, 1);
        }
    }
}

static gc_object *survivor(void *data, gc_object *object) {
    (void)data;
    return gc_copy_of(object);
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    (void)effort;
    semispace_heap *heap = (semispace_heap *)self->heap;
    heap->live_bytes = 0;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *mutator = gc_mutator_at(&heap->base, i);
        evacuate_from(heap, mutator->roots, mutator->root_count);
    }
    evacuate_dead(heap);
    if (gc_find_dead_finalizable(&heap->base, &(gc_tracing){.survivor = survivor}))
        evacuate_dead(heap);
    heap->copied_bytes += heap->live_bytes;
    flip(heap);
    return GC_CYCLE_FULL;
}

static gc_usage usage(const gc_heap *base) {
    const semispace_heap *heap = (const semispace_heap *)base;
    return (gc_usage){.used_bytes = heap->live_bytes, .usable_bytes = heap->active.size_bytes};
}

static void totals(gc_heap *base, gc_totals *out) {
    out->statistics[0] =
        (gc_statistic){"copied_bytes", ((semispace_heap *)base)->copied_bytes, true};
}

const gc_collector gc_semispace = {
    .name = "semispace",
    .help = "Cheney's copying collector over two halves of the heap",
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(semispace_heap),
    .mutator_struct_bytes = sizeof(gc_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .totals = totals,
};
