/* Mark-sweep over size classes. When no cell of the wanted class and no free block is left, the
 * world stops and all threads mark. Mutators sweep afterwards, a block at a time, as they allocate.
 *
 * Invariant: objects never move. There is no barrier. */
#include "gc/mechanisms/cell_space.h"

typedef struct marksweep_heap {
    gc_heap base;
    gc_cell_space space;
} marksweep_heap;

static gc_cell_space *space_of(gc_heap *heap) {
    return &((marksweep_heap *)heap)->space;
}

static void init(gc_heap *heap) {
    gc_cell_space_init(space_of(heap), heap, heap->config.max_bytes);
}

static void resize(gc_heap *heap, size_t bytes) {
    gc_cell_space_resize_under_mutators(space_of(heap), bytes);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    return gc_cell_space_allocate(space_of(self->heap), self, size);
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    (void)effort;
    gc_cell_space_retire_runs(space_of(self->heap));
    gc_cell_space_collect(space_of(self->heap), self);
    return GC_CYCLE_FULL;
}

static gc_usage usage(const gc_heap *heap) {
    const gc_cell_space *space = &((const marksweep_heap *)heap)->space;
    return (gc_usage){.used_bytes = space->live_bytes,
                      .usable_bytes = space->blocks.count * GC_BLOCK_BYTES};
}

const gc_collector gc_marksweep = {
    .name = "marksweep",
    .help = "Parallel marking over size classes, with lazy sweeping",
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(marksweep_heap),
    .mutator_struct_bytes = sizeof(gc_cell_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .buffered_bytes = gc_cell_buffered_bytes,
};
