/* What the parts of rc-immix share. rc_immix.c has the algorithm's outline. */
#pragma once

#include "gc/collectors/rc_immix/barrier.h"
#include "gc/collectors/rc_immix/pacer.h"
#include "gc/collectors/rc_immix/space.h"
#include "gc/mechanisms/nursery.h"

/* A mature object's header has six bits of count, which sticks at its limit. */
#define RC_COUNT_ONE UINT64_C(4)
#define RC_COUNT_BITS UINT64_C(0xfc)

/* Work outside pauses is done in slices of this many units, or about 20 us. */
#define RC_SLICE_UNITS 4096
/* A slice borrows this many references from a backlog at a time. */
#define RC_BORROWED_REFS 256
/* An object with more slots than this is freed and marked in pieces of that size. */
#define RC_PIECE_SLOTS (GC_MAX_MEDIUM_BYTES / GC_WORD_BYTES)
#define RC_MAX_BATCHES 255

typedef enum { RC_IDLE, RC_MARKING, RC_SWEEPING, RC_EVACUATING } rc_phase;

/* What a thread counts from one pause to the end of the next. */
typedef struct rc_tally {
    uint64_t young_bytes, promoted_bytes, large_bytes, entries, overwritten, units;
} rc_tally;

typedef struct rc_mutator {
    rc_logging_mutator logging;
    gc_buffer log; /* of rc_entry; its used_bytes is not kept up to date */
    rc_allocator allocator;
    rc_tally tally;
    uint64_t granted_at_pause_bytes;

    /* Each reference in these holds a count. */
    gc_buffer held;        /* until the next pause: what the roots had, and new large objects */
    gc_buffer released;    /* what was held until this pause */
    gc_buffer overwritten; /* until the next pause, by stores that the log had no room for */
    gc_buffer dying;       /* to be decremented */
    gc_buffer arrays;      /* until the marking ends, which has pieces of them to scan */

    gc_buffer grey;  /* of gc_ref */
    gc_buffer slots; /* of gc_ref *: to be remembered for an evacuation */
} rc_mutator;

typedef struct rc_batch {
    size_t first_block, end_block, bytes;
    gc_buffer slots; /* of gc_ref *: those that have referred to its objects */
} rc_batch;

typedef struct rc_heap {
    gc_heap base;
    gc_nursery nursery;
    rc_space space;
    gc_backlog dying, grey;

    /* Threads add to these after each slice. They only pace the work, so relaxed order is enough,
     * but for `swept_blocks`. */
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint64_t counted_bytes, traced_bytes, marked_bytes;
    _Atomic int64_t owed_units; /* of decrements, before the next pause */
    _Atomic size_t claimed_blocks, swept_blocks;
    _Atomic uint64_t stalls;
    pthread_mutex_t listener_lock, batch_lock;

    /* The rest changes only in pauses, but for the batches' slots. */
    _Alignas(GC_CACHE_LINE_BYTES) rc_phase phase;
    rc_pacer pacer;
    size_t most_entries;                      /* in one thread's log */
    uint64_t first_due_bytes, last_due_bytes; /* to be marked by the epoch's start, and its end */
    uint64_t allocated_bytes, promoted_bytes, large_bytes, entries, evacuated_bytes;
    uint64_t epochs, traces, fallbacks;
    bool fell_back; /* in this pause */

    /* These are trial.c's. */
    gc_buffer presumed_dead; /* of gc_ref */
    bool trial_cancelled;    /* this trial has kept a logged slot from promoting its object */
    double survival_without_trial;
    unsigned pauses_until_trial, pauses_per_trial;

    rc_batch batches[RC_MAX_BATCHES + 1]; /* from 1 */
    size_t next_batch, end_batch, most_batch_slots;
} rc_heap;

GC_INLINE rc_mutator *rc_mutator_at(const rc_heap *heap, size_t index) {
    return (rc_mutator *)gc_mutator_at(&heap->base, index);
}

GC_INLINE rc_entry *rc_first_entry(const rc_mutator *owner) {
    return (rc_entry *)owner->log.items;
}

GC_INLINE size_t rc_entry_count(const rc_mutator *owner) {
    return (size_t)(owner->logging.log_cursor - rc_first_entry(owner));
}

GC_INLINE void rc_push(const rc_heap *heap, gc_buffer *refs, gc_object *object) {
    gc_buffer_push_ref(&heap->base, refs, (gc_ref){object});
}

GC_INLINE gc_object *rc_pop(gc_buffer *refs) {
    return ((gc_ref *)gc_buffer_pop(refs, sizeof(gc_ref)))->object;
}

/* A hot loop keeps the ends of a buffer of references here, where no store to the heap can alias
 * them. The buffer itself is out of date until rc_stack_close. */
typedef struct rc_stack {
    gc_ref *bottom, *top, *limit;
} rc_stack;

GC_INLINE rc_stack rc_stack_open(const gc_buffer *refs) {
    gc_ref *bottom = gc_buffer_refs(refs);
    if (!bottom)
        return (rc_stack){0};
    return (rc_stack){bottom, bottom + gc_buffer_ref_count(refs),
                      bottom + refs->capacity_bytes / sizeof *bottom};
}

GC_INLINE void rc_stack_close(const rc_stack *stack, gc_buffer *refs) {
    refs->used_bytes = (uintptr_t)stack->top - (uintptr_t)stack->bottom;
}

GC_INLINE void rc_stack_reserve(const rc_heap *heap, rc_stack *stack, gc_buffer *refs,
                                size_t count) {
    if (GC_UNLIKELY((uintptr_t)stack->top + count * sizeof(gc_ref) > (uintptr_t)stack->limit)) {
        rc_stack_close(stack, refs);
        gc_buffer_grow(&heap->base, refs, count * sizeof(gc_ref));
        *stack = rc_stack_open(refs);
    }
}

/* Refills an empty stack from the backlog, and returns the bytes borrowed. */
GC_INLINE size_t rc_stack_borrow(rc_stack *stack, gc_buffer *refs, gc_backlog *backlog,
                                 const rc_mutator *self) {
    refs->used_bytes = 0;
    size_t bytes =
        gc_bag_take(&backlog->bag, &self->logging.base, refs, sizeof(gc_ref), RC_BORROWED_REFS);
    *stack = rc_stack_open(refs);
    return bytes;
}

GC_INLINE bool rc_is_stuck(uint64_t header) {
    return (header & RC_COUNT_BITS) == RC_COUNT_BITS;
}

/* The thread that takes the last reference must come after those that took the others. */
GC_INLINE bool rc_change_header(gc_object *object, uint64_t *seen, uint64_t header, bool shared) {
    if (shared)
        return __atomic_compare_exchange_n(&object->header, seen, header, true, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    object->header = header;
    return true;
}

/* Returns whether the count was zero. */
GC_INLINE bool rc_increment(gc_object *object, uint64_t header, bool shared) {
    while (!rc_is_stuck(header) &&
           !rc_change_header(object, &header, header + RC_COUNT_ONE, shared))
        continue;
    return !(header & RC_COUNT_BITS);
}

/* Takes one from the count, unless that would leave none: then it returns false. */
GC_INLINE bool rc_decrement_unless_last(gc_object *object, bool shared) {
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_ACQUIRE);
    while ((header & RC_COUNT_BITS) != RC_COUNT_ONE)
        if (rc_is_stuck(header) || rc_change_header(object, &header, header - RC_COUNT_ONE, shared))
            return true;
    return false;
}

GC_INLINE void rc_count_work(rc_heap *heap, uint64_t units) {
    atomic_fetch_add_explicit(&heap->base.work_words, units, memory_order_relaxed);
}

/* Notes a slot that has been found to hold this mature object, if that is to be evacuated. */
GC_INLINE void rc_note_slot(const rc_heap *heap, rc_mutator *self, gc_ref *slot,
                            const gc_object *object) {
    if (GC_UNLIKELY(heap->space.has_batches) &&
        heap->space.batches[rc_block_of(&heap->space, object)])
        *(gc_ref **)gc_buffer_push(&heap->base, &self->slots, sizeof(gc_ref *)) = slot;
}

/* logging.c */

void rc_restart_log(const rc_heap *heap, rc_mutator *owner);

/* epoch.c */

/* Empties the nursery and the logs, and counts every reference that was made in the epoch. */
rc_tally rc_end_epoch(rc_heap *heap, gc_mutator *self);
/* After a compaction: makes `held` agree with the roots again. */
void rc_hold_moved_roots(rc_heap *heap);

/* trial.c */

bool rc_trial_is_due(rc_heap *heap);
/* The roots must have been counted before the first, and the logs before the second. */
void rc_begin_trial(rc_heap *heap, rc_mutator *self);
void rc_end_trial(rc_heap *heap, double survival);

/* freeing.c */

/* Does a slice of the decrements in `dying`, and returns its units. */
size_t rc_free_some(rc_heap *heap, rc_mutator *self, size_t most_units);

/* marking.c */

void rc_begin_marking(rc_heap *heap, rc_mutator *self);
/* These two do a slice, and return its units. While the first runs, no object may be partly
 * freed, and no other thread may be freeing. */
size_t rc_mark_some(rc_heap *heap, rc_mutator *self);
size_t rc_sweep_some(rc_heap *heap);
/* Begins the sweep if nothing is left to mark. `dying` must have been done when the pause began. */
void rc_try_to_end_marking(rc_heap *heap, rc_mutator *self);

/* evacuation.c */

/* Returns how many free blocks are enough to evacuate any batch. */
size_t rc_evacuation_blocks(const gc_config *config);
/* Chooses the blocks to evacuate after the trace that is about to begin. */
void rc_choose_batches(rc_heap *heap, size_t wanted_blocks);
/* Moves the slots that the thread has noted to their batches. */
void rc_remember_slots(rc_heap *heap, rc_mutator *self);
/* Evacuates the next batch, or just gives it up. `dying` must have been done when the pause began.
 * Returns the units of work. */
size_t rc_finish_batch(rc_heap *heap, rc_mutator *self, bool gives_up);

/* increments.c */

/* Does a slice of whatever work is most urgent, and returns false if it found none. */
bool rc_work_a_little(gc_mutator *self);
gc_object *rc_allocate(gc_mutator *mutator, size_t size);
