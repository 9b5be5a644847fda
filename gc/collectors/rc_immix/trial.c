/* A mature object that has just died still has its logged slots counted, which promotes all that
 * they reach. In a linked queue that is every node of the epoch, and the last of those does the
 * same in the next.
 *
 * So a pause may try some decrements before it applies the logs. An object whose count reaches zero
 * is presumed dead, and its logged slots are cancelled. If an increment then reaches it after all,
 * its slots are counted again. Trials that do not lower the survival rate become rare. */
#include "gc/collectors/rc_immix/state.h"

#define TRIAL_SHARE 0.25
/* A trial pays if it leaves at most this part of the survival that there was without one. */
#define PAYING_SURVIVAL 0.75
enum {
    /* A larger object is left to freeing.c. */
    MOST_SLOTS = 64,
    MOST_PAUSES_PER_TRIAL = 64,
};

/* A trace would have to see the references that a trial removes, and a finalizer's object has no
 * count from its list until the end of the pause. */
bool rc_trial_is_due(rc_heap *heap) {
    if (heap->phase != RC_IDLE || heap->base.has_finalizers)
        return false;
    if (heap->pauses_until_trial == 0)
        return true;
    heap->pauses_until_trial--;
    return false;
}

/* A tag on a logged slot makes the log's entry skip its increment. */
static void presume_dead(rc_heap *heap, gc_object *object, gc_buffer *stack) {
    object->header -= RC_COUNT_ONE;
    rc_push(heap, &heap->presumed_dead, object);
    for (size_t i = 0; i < gc_header_slots(object->header); i++) {
        gc_object *word = object->slots[i].object;
        if (!rc_is_counted(word)) {
            heap->trial_cancelled |= gc_nursery_holds(&heap->nursery, word);
            object->slots[i].object = rc_counted(word);
        } else if (gc_untagged(word)) {
            rc_push(heap, stack, gc_untagged(word));
        }
    }
}

/* Decrements the object, and what only it holds, until the thread has done `most_units`. */
static void try_decrement(rc_heap *heap, rc_mutator *self, gc_object *first, uint64_t most_units) {
    gc_buffer *stack = &self->grey; /* no trace is using it */
    for (rc_push(heap, stack, first); stack->used_bytes > 0 && self->tally.units < most_units;) {
        gc_object *object = rc_pop(stack);
        self->tally.units += RC_OBJECT_UNITS;
        if (rc_decrement_unless_last(object, false))
            continue;
        if (gc_header_slots(object->header) > MOST_SLOTS) {
            rc_push(heap, &self->dying, object);
        } else {
            self->tally.units += gc_header_slots(object->header);
            presume_dead(heap, object, stack);
        }
    }
    gc_buffer_move(&heap->base, &self->dying, stack);
}

void rc_begin_trial(rc_heap *heap, rc_mutator *self) {
    uint64_t most_units = self->tally.units + rc_pacer_units(&heap->pacer, TRIAL_SHARE);
    heap->trial_cancelled = false;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        rc_mutator *owner = rc_mutator_at(heap, i);
        while (owner->released.used_bytes > 0 && self->tally.units < most_units)
            try_decrement(heap, self, rc_pop(&owner->released), most_units);
        for (rc_entry *entry = rc_first_entry(owner);
             entry < owner->logging.log_cursor && self->tally.units < most_units; entry++) {
            if (gc_untagged(entry->counted))
                try_decrement(heap, self, gc_untagged(entry->counted), most_units);
            entry->counted = NULL;
            self->tally.units++;
        }
    }
}

void rc_end_trial(rc_heap *heap, double survival) {
    rc_freer freer = {0};
    for (size_t i = 0; i < gc_buffer_ref_count(&heap->presumed_dead); i++) {
        gc_object *object = gc_buffer_refs(&heap->presumed_dead)[i].object;
        if (!(object->header & RC_COUNT_BITS))
            rc_free(&heap->space, &freer, object, gc_header_size(object->header));
    }
    rc_freer_flush(&heap->space, &freer);
    heap->counted_bytes += freer.freed_bytes;
    heap->presumed_dead.used_bytes = 0;
    bool paid = heap->trial_cancelled && survival <= PAYING_SURVIVAL * heap->survival_without_trial;
    heap->pauses_until_trial = heap->pauses_per_trial =
        paid ? 0 : (unsigned)gc_min(2 * heap->pauses_per_trial + 1, MOST_PAUSES_PER_TRIAL);
}
