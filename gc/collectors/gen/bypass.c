/* While copying survivors costs more than the nursery saves, threads allocate in the old space, and
 * the barrier is off. A bypass lasts until the next major collection, which needs no remembered
 * set.
 *
 * When the old space is full, a thread may fill its slice of the nursery before that collection.
 * What the marking then finds alive there is a true sample of survival, since no dead old object
 * keeps anything alive in it. */
#include "gc/collectors/gen/state.h"

static void begin(gen_heap *heap) {
    heap->bypassing = true;
    heap->wants_sample = gc_survival_wants_sample(&heap->survival);
    heap->young_range.bytes = 0;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        each->bypassing = true;
        each->bypass_start_bytes = gc_mutator_allocated_bytes(&each->remembering.base);
    }
}

/* Before the first major collection, what survives may be a live set that is still being built. A
 * bypass that ended without the sample that it wanted is followed by the nursery. */
void gen_consider_bypass(gen_heap *heap) {
    size_t live_bytes = heap->old_after_major_bytes;
    if (heap->adapts && !heap->wants_sample &&
        heap->cycles[GC_CYCLE_MAJOR] + heap->cycles[GC_CYCLE_COMPACT] > 0 &&
        gc_survival_defeats_nursery(&heap->survival, live_bytes, gen_usable_bytes(heap)))
        begin(heap);
}

uint64_t gen_bypassed_bytes(const gen_mutator *self) {
    return self->bypassing
               ? gc_mutator_allocated_bytes(&self->remembering.base) - self->bypass_start_bytes
               : self->bypassed_bytes;
}

gc_object *gen_allocate_bypassing(gen_heap *heap, gen_mutator *self, size_t size) {
    gc_mutator *mutator = &self->remembering.base;
    gc_object *object = gc_line_space_allocate(&heap->lines, &self->lines, mutator, size);
    if (object || !heap->wants_sample || heap->base.in_pause || !gen_has_reserve(heap))
        return object;
    gc_retire_buffer(mutator);
    self->bypassed_bytes = gen_bypassed_bytes(self);
    self->bypassing = false;
    return gc_nursery_allocate(&heap->nursery, mutator, size);
}

size_t gen_end_bypass(gen_heap *heap) {
    size_t bytes = 0;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        bytes += gen_bypassed_bytes(each);
        each->bypassing = false;
        each->bypassed_bytes = 0;
    }
    heap->bypassing = false;
    heap->young_range.bytes = heap->nursery.bytes;
    heap->old_bytes += bytes;
    heap->bypassed_bytes += bytes;
    return bytes;
}
