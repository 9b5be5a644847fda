#include "gc/mechanisms/remembered_set.h"

#include "gc/collector.h"

/* Storing without allocating would grow the log for ever: at this size it asks for a collection. */
#define FULL_BYTES GC_MIB

void gc_remember(gc_mutator *mutator, gc_ref *slots, size_t count) {
    if (((gc_remembering_mutator *)mutator)->dormant)
        return;
    gc_ref *end = slots + count;
    while (slots < end && (!slots->object || (slots->object->header & GC_HEADER_OLD)))
        slots++;
    if (slots == end)
        return;
    gc_buffer *log = &((gc_remembering_mutator *)mutator)->remembered;
    *(gc_slot_range *)gc_buffer_push(mutator->heap, log, sizeof(gc_slot_range)) =
        (gc_slot_range){slots, end};
    if (log->used_bytes == FULL_BYTES) {
        mutator->wants_collection = true;
        gc_world_arm(mutator);
    }
}

void gc_trace_remembered(gc_mutator *self, gc_mutator *owner) {
    gc_buffer *log = &((gc_remembering_mutator *)owner)->remembered;
    /* Backwards, so that objects are promoted in the order that they were stored. */
    while (log->used_bytes > 0)
        *(gc_slot_range *)gc_buffer_push(self->heap, &self->work, sizeof(gc_slot_range)) =
            *(gc_slot_range *)gc_buffer_pop(log, sizeof(gc_slot_range));
}
