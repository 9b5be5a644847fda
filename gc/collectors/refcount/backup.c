/* The backup trace, which frees cycles and counts every reference afresh. */
#include "gc/collectors/refcount/state.h"
#include "gc/mechanisms/tracer.h"

/* Roots are counted afterwards, since finalizers can make the trace visit them twice. */
GC_INLINE void recount(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    counting_heap *heap = data;
    gc_object *object = slot->object;
    if (!object)
        return;
    uint64_t one =
        (uintptr_t)slot - (uintptr_t)heap->base.memory < heap->base.carved_bytes ? COUNT_ONE : 0;
    uint64_t header = gc_header_of(object), recounted;
    bool first;
    do {
        first = (header & PARITY) != heap->parity;
        recounted =
            first ? ((header ^ PARITY) & ~COUNT_BITS) + one : header + (is_stuck(header) ? 0 : one);
    } while (!change_header(object, &header, recounted, shared));
    if (first) {
        gc_cell_space_mark(&heap->space, object, shared);
        gc_trace_push(self, object->slots, gc_header_slots(header));
    }
}

static void recount_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, recount, heap, NULL, shared);
}

static gc_object *survivor(void *heap, gc_object *object) {
    return gc_cell_space_survivor(&((counting_heap *)heap)->space, object);
}

void counting_trace(counting_heap *heap, gc_mutator *self) {
    heap->parity ^= PARITY;
    gc_cell_space_clear_marks(&heap->space, self);
    gc_trace_heap(self, &(gc_tracing){recount_task, survivor, heap, GC_TASK_LONG, false});
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        const gc_buffer *finalizable = &gc_mutator_at(&heap->base, i)->finalizable;
        mutator_at(heap, i)->held.used_bytes = 0;
        counting_hold_roots(mutator_at(heap, i), false);
        increment(gc_buffer_refs(finalizable), gc_buffer_ref_count(finalizable), false);
    }
    counting_sort_all(&heap->space, self);
    heap->traced_bytes += heap->used_bytes - heap->space.live_bytes;
    heap->used_bytes = heap->space.live_bytes;
    heap->traces++;
}
