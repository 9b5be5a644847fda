/* The least that a workload can cost: each thread bump-allocates round and round a buffer that fits
 * in its cache, and nothing is ever collected. It is right only while no object outlives a turn, as
 * in `paper` without a live set. Anything else fails its checksum, or crashes. */
#include "bench/controls/floor.h"

#include "gc/collector.h"

#define BUFFER_BYTES (256 * GC_KIB)

static void init(gc_heap *heap) {
    gc_heap_carve(heap, heap->config.threads * BUFFER_BYTES);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    gc_retire_buffer(self);
    gc_grant_buffer(self, self->heap->memory + self->index * BUFFER_BYTES, BUFFER_BYTES);
    return gc_take_from_buffer(self, size);
}

const gc_collector gc_floor = {
    .name = "floor",
    .help = "Bump allocation in cache that never collects: only for paper without --live",
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(gc_heap),
    .mutator_struct_bytes = sizeof(gc_mutator),
    .init = init,
    .allocate = allocate,
};
