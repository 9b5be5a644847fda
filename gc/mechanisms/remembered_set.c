#include "gc/mechanisms/remembered_set.h"

#include "gc/core/world.h"

void gc_request_minor(gc_mutator *mutator) {
    mutator->wants_collection = true;
    gc_world_arm(mutator);
}

void gc_remember(gc_mutator *mutator, gc_ref *slots, size_t count) {
    gc_remembering_mutator *self = (gc_remembering_mutator *)mutator;
    if (atomic_load_explicit(&self->young->bytes, memory_order_relaxed) == 0)
        return;
    gc_ref *end = slots + count, *young = gc_first_young(slots, end);
    if (young == end)
        return;
    gc_remembered_add(self, young, end);
    if (self->remembered.used_bytes % GC_REMSET_FULL_BYTES == 0)
        gc_request_minor(mutator);
}

void gc_trace_remembered(gc_mutator *self, gc_mutator *mutator) {
    gc_remembering_mutator *owner = (gc_remembering_mutator *)mutator;
    gc_buffer *log = &owner->remembered;
    size_t slots = 0;
    /* If no records were gathered, as with the slot log, each range counts as one entry. */
    if (owner->traced_entries == 0)
        owner->traced_entries = log->used_bytes / sizeof(gc_slot_range);
    /* The log is pushed backwards, so that objects are promoted in the order of their stores. */
    while (log->used_bytes > 0) {
        gc_slot_range range = *(gc_slot_range *)gc_buffer_pop(log, sizeof range);
        *(gc_slot_range *)gc_buffer_push(self->heap, &self->work, sizeof range) = range;
        slots += (size_t)(range.end - range.next);
    }
    owner->traced_slots += slots;
}

static void readmit(const gc_remset *set, gc_remembering_mutator *owner, gc_ref *slot) {
    (void)set;
    gc_remembered_add(owner, slot, slot + 1);
}

const gc_remset_kind gc_slot_log = {.readmit = readmit};
