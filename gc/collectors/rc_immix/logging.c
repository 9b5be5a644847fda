/* The barrier's slow path. A full log asks for a pause, but a thread may go on storing for long
 * before it reaches a safepoint, as when it copies or rehashes a large array. Those stores are
 * counted at once, so that they don't lengthen the pause. */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/world.h"

enum { FIRST_LOG_ENTRIES = 4096 };

/* Beyond the log's limit, every entry comes to the slow path. */
static void place_log(const rc_heap *heap, rc_mutator *owner, size_t entries) {
    size_t capacity = owner->log.capacity_bytes / sizeof(rc_entry);
    owner->logging.log_cursor = rc_first_entry(owner) + entries;
    owner->logging.log_limit =
        rc_first_entry(owner) + gc_min(gc_max(heap->most_entries, entries + 1), capacity);
}

void rc_restart_log(const rc_heap *heap, rc_mutator *owner) {
    if (!owner->log.items)
        gc_buffer_grow(&heap->base, &owner->log, FIRST_LOG_ENTRIES * sizeof(rc_entry));
    place_log(heap, owner, 0);
}

/* The thread has just stored to the slot, so no other mutator is using it. An object that it could
 * store has a count that no decrement before the next pause takes away, so it may get another. */
static bool try_to_count_now(rc_heap *heap, rc_mutator *self, rc_entry entry) {
    gc_object *object = entry.slot->object;
    if (gc_nursery_holds(&heap->nursery, object))
        return false;
    if (object) {
        rc_increment(object, gc_header_of(object), heap->space.shared);
        rc_note_slot(heap, self, entry.slot, object);
    }
    __atomic_store_n(&entry.slot->object, rc_counted(object), __ATOMIC_RELAXED);
    if (gc_untagged(entry.counted))
        rc_push(heap, &self->overwritten, gc_untagged(entry.counted));
    return true;
}

void rc_extend_log(gc_mutator *mutator) {
    rc_heap *heap = (rc_heap *)mutator->heap;
    rc_mutator *self = (rc_mutator *)mutator;
    size_t entries = rc_entry_count(self);
    if (entries >= heap->most_entries && !mutator->wants_collection) {
        mutator->wants_collection = true;
        gc_world_arm(mutator);
    }
    if (entries > heap->most_entries)
        entries -= try_to_count_now(heap, self, self->logging.log_cursor[-1]);
    self->log.used_bytes = entries * sizeof(rc_entry);
    if (self->log.used_bytes + sizeof(rc_entry) > self->log.capacity_bytes)
        gc_buffer_grow(&heap->base, &self->log, sizeof(rc_entry));
    place_log(heap, self, entries);
}
