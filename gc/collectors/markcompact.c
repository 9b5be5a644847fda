/* Sliding mark-compact. Mutators bump-allocate through the whole heap; when it is full, the world
 * stops, and all threads mark and then slide the survivors to the start.
 *
 * Invariant: survivors keep their order. There is no barrier. */
#include "gc/mechanisms/bump_space.h"
#include "gc/mechanisms/compactor.h"

typedef struct markcompact_heap {
    gc_heap base;
    gc_bump_space space;
    gc_compactor compactor;
    size_t live_bytes;
} markcompact_heap;

static size_t space_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes = GC_COMPACTOR_UNIT_BYTES + GC_COMPACTOR_TABLE_BYTES_PER_UNIT;
    return gc_heap_units(heap, bytes, unit_bytes, 1 + GC_COMPACTOR_REGIONS) *
           GC_COMPACTOR_UNIT_BYTES;
}

static void init(gc_heap *base) {
    markcompact_heap *heap = (markcompact_heap *)base;
    size_t bytes = space_in(base, base->config.max_bytes);
    heap->space.base = gc_heap_carve(base, bytes);
    gc_compactor_init(&heap->compactor, base, heap->space.base, bytes);
}

static void resize(gc_heap *heap, size_t bytes) {
    ((markcompact_heap *)heap)->space.size_bytes = space_in(heap, bytes);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    return gc_bump_space_allocate(&((markcompact_heap *)self->heap)->space, self, size);
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    (void)effort;
    markcompact_heap *heap = (markcompact_heap *)self->heap;
    heap->live_bytes = gc_compact(&heap->compactor, self, gc_bump_space_top(&heap->space));
    gc_bump_space_rewind(&heap->space, heap->live_bytes);
    return GC_CYCLE_FULL;
}

static gc_usage usage(const gc_heap *base) {
    const markcompact_heap *heap = (const markcompact_heap *)base;
    return (gc_usage){.used_bytes = heap->live_bytes, .usable_bytes = heap->space.size_bytes};
}

const gc_collector gc_markcompact = {
    .name = "markcompact",
    .help = "Parallel marking, then sliding compaction in place",
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(markcompact_heap),
    .mutator_struct_bytes = sizeof(gc_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
};
