/* No collector: bump allocation through memory that is never reused. It shows what the work costs
 * with no reclamation, and with no help from the cache. Nothing stops the world. */
#include "gc/mechanisms/bump_space.h"

typedef struct nogc_heap {
    gc_heap base;
    gc_bump_space space;
} nogc_heap;

static void init(gc_heap *heap) {
    gc_bump_space *space = &((nogc_heap *)heap)->space;
    space->size_bytes =
        gc_heap_units(heap, heap->config.max_bytes, heap->page_bytes, 0) * heap->page_bytes;
    space->base = gc_heap_carve(heap, space->size_bytes);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    return gc_bump_space_allocate(&((nogc_heap *)self->heap)->space, self, size);
}

const gc_collector gc_nogc = {
    .name = "nogc",
    .help = "Bump allocation that never reclaims; ignores --heap",
    .reclamation = GC_NEVER_RECLAIMS,
    .heap_struct_bytes = sizeof(nogc_heap),
    .mutator_struct_bytes = sizeof(gc_mutator),
    .init = init,
    .allocate = allocate,
};
