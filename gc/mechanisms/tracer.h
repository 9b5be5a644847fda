/* A depth-first trace from the roots, on one thread or several. It is all inline, so that each
 * collector gets a copy with its own visitor compiled in. */
#pragma once

#include "gc/collector.h"

/* Handles one slot. It calls gc_trace_push for each object that it is the first to reach. */
typedef void gc_visitor(gc_mutator *self, void *data, gc_ref *slot, bool shared);

enum {
    /* Longer ranges are halved, which keeps the stack short and lets threads share an array. */
    GC_TRACE_SLICE_SLOTS = 256,
    /* Sharing work costs a few cache misses: do this much between offers. */
    GC_TRACE_SLOTS_PER_OFFER = 1024,
};

GC_INLINE void gc_trace_push(gc_mutator *self, gc_ref *slots, size_t count) {
    if (count > 0)
        *(gc_slot_range *)gc_buffer_push(self->heap, &self->work, sizeof(gc_slot_range)) =
            (gc_slot_range){slots, slots + count};
}

GC_INLINE void gc_trace_drain(gc_mutator *self, gc_visitor *visit, void *data, bool shared) {
    size_t since_offer = 0;
    while (self->work.used_bytes > 0) {
        gc_slot_range range = *(gc_slot_range *)gc_buffer_pop(&self->work, sizeof range);
        size_t count = (size_t)(range.end - range.next);
        for (; count > GC_TRACE_SLICE_SLOTS; count /= 2)
            gc_trace_push(self, range.next + count / 2, count - count / 2);
        for (size_t i = 0; i < count; i++)
            visit(self, data, range.next + i, shared);
        if (shared && (since_offer += count) >= GC_TRACE_SLOTS_PER_OFFER) {
            gc_pool_offer(self);
            since_offer = 0;
        }
    }
}

/* Pushes the roots that a mutator has beyond its handles. */
typedef void gc_root_source(gc_mutator *self, gc_mutator *owner);

GC_INLINE void gc_trace_as(gc_mutator *self, gc_visitor *visit, void *data, gc_root_source *more,
                           bool shared) {
    for (unsigned turn = 0;;) {
        gc_mutator *owner = gc_world_claim(self, &turn);
        if (owner) {
            gc_trace_push(self, owner->roots, owner->root_count);
            if (more)
                more(self, owner);
        } else if (!shared || !gc_pool_take(self)) {
            return;
        }
        gc_trace_drain(self, visit, data, shared);
    }
}

/* The body of a gc_task. A thread that traces alone pays for no atomic operations. */
GC_INLINE void gc_trace(gc_mutator *self, gc_visitor *visit, void *data, gc_root_source *more,
                        bool shared) {
    if (shared)
        gc_trace_as(self, visit, data, more, true);
    else
        gc_trace_as(self, visit, data, more, false);
}
