/* The end of an epoch. Each root and each logged slot adds to its object's count. A young object's
 * first increment copies it to the mature space, and counts its slots in turn; the other young
 * objects are dead, and are never looked at.
 *
 * What a logged slot held before is decremented at once if other references remain, while it is
 * likely to be in the cache. The last reference to an object is left to freeing.c. */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/tally.h"
#include "gc/mechanisms/tracer.h"

enum {
    /* The slot of an entry is prefetched this far ahead, and the two objects half as far. */
    LOOK_AHEAD_ENTRIES = 16,
    COPY_AHEAD_BYTES = 512,
    /* An object mostly refers to what was allocated just before it. */
    READ_BEHIND_BYTES = 256,
};

/* Each thread copies what it needs of the heap, since a store to an object may alias anything that
 * is not local. */
typedef struct counter {
    rc_heap *heap;
    rc_mutator *self;
    gc_region young;
    gc_hole small; /* of the thread's place for small objects */
    size_t units;
    bool shared;
} counter;

GC_INLINE counter open_counter(rc_heap *heap, rc_mutator *self, bool shared) {
    const rc_place *place = &self->allocator.places[RC_SMALL];
    return (counter){
        heap, self,  {heap->nursery.base, heap->nursery.bytes}, {place->cursor, place->limit, 0},
        0,    shared};
}

GC_INLINE void close_counter(const counter *c) {
    c->self->allocator.places[RC_SMALL].cursor = c->small.cursor;
    c->self->tally.units += c->units;
}

/* The copy gets its header before it is published, since another thread may then increment it. */
GC_INLINE gc_object *try_to_promote(counter *c, gc_object *object, uint64_t *header) {
    uint64_t young_header = *header;
    size_t size = gc_header_size(young_header);
    rc_place *place = NULL;
    if (GC_UNLIKELY(size > RC_MAX_SMALL_BYTES || !gc_hole_fits(&c->small, size))) {
        rc_place *small = &c->self->allocator.places[RC_SMALL];
        small->cursor = c->small.cursor;
        place = rc_space_place_for(&c->heap->space, &c->self->allocator, size);
        place = place == small ? NULL : place;
        c->small = (gc_hole){small->cursor, small->limit, 0};
    }
    gc_object *copy = (gc_object *)(place ? place->cursor : c->small.cursor);
    copy->header = young_header | GC_HEADER_OLD | RC_COUNT_ONE;
    if (!gc_forward(object, header, copy, c->shared))
        return NULL;
    if (place)
        place->cursor += size;
    else
        c->small.cursor += size;
    __builtin_prefetch((char *)copy + COPY_AHEAD_BYTES, 1);
    __builtin_prefetch((char *)object - READ_BEHIND_BYTES, 1);
    gc_copy_body(copy, object, size);
    c->units += RC_OBJECT_UNITS;
    gc_trace_push(&c->self->logging.base, copy->slots, gc_header_slots(young_header));
    return copy;
}

/* Counts a reference, and returns where its object now is. A mature object has a count of zero only
 * if trial.c presumed it dead, and its slots must then be counted again. */
GC_INLINE gc_object *count(counter *c, gc_object *object, gc_ref *slot) {
    uint64_t header =
        c->shared ? __atomic_load_n(&object->header, __ATOMIC_ACQUIRE) : object->header;
    if ((uintptr_t)object - (uintptr_t)c->young.base < c->young.bytes) {
        gc_object *copy = header & GC_HEADER_FORWARDED ? NULL : try_to_promote(c, object, &header);
        if (copy)
            return copy;
        object = gc_forwardee(header);
        header = gc_header_of(object);
    } else if (slot) {
        rc_note_slot(c->heap, c->self, slot, object);
    }
    if (GC_UNLIKELY(rc_increment(object, header, c->shared)))
        gc_trace_push(&c->self->logging.base, object->slots, gc_header_slots(header));
    return object;
}

/* Relaxed order is enough. Another thread reads the slot only if trial.c has cancelled its entry in
 * the log, and then just tests the tag, which is set before and after. */
GC_INLINE void count_slot(counter *c, gc_ref *slot) {
    gc_object *object = gc_untagged(gc_trace_peek(slot));
    if (object)
        object = count(c, object, slot);
    __atomic_store_n(&slot->object, rc_counted(object), __ATOMIC_RELAXED);
}

GC_INLINE void drain_as(rc_heap *heap, gc_mutator *self, bool shared) {
    counter c = open_counter(heap, (rc_mutator *)self, shared);
    for (size_t offered_at = 0; self->work.used_bytes > 0;) {
        gc_slot_range range = *(gc_slot_range *)gc_buffer_pop(&self->work, sizeof range);
        c.units += (size_t)(range.end - range.next);
        do
            count_slot(&c, range.next);
        while (++range.next < range.end);
        if (shared && c.units - offered_at >= GC_TRACE_SLOTS_PER_OFFER) {
            gc_pool_offer(self);
            offered_at = c.units;
        }
    }
    close_counter(&c);
}

static __attribute__((noinline)) void drain(rc_heap *heap, gc_mutator *self, bool shared) {
    if (shared)
        drain_as(heap, self, true);
    else
        drain_as(heap, self, false);
}

/* A trace must see each reference that is removed while it runs. */
GC_INLINE void release(rc_heap *heap, rc_mutator *self, gc_object *object, bool shared) {
    if (GC_UNLIKELY(heap->phase == RC_MARKING) && rc_is_white(&heap->space, object))
        rc_push(heap, &self->grey, object);
    if (!rc_decrement_unless_last(object, shared))
        rc_push(heap, &self->dying, object);
}

GC_INLINE void apply_log_as(rc_heap *heap, rc_mutator *self, rc_mutator *owner, bool shared) {
    gc_mutator *mutator = &self->logging.base;
    counter c = open_counter(heap, self, shared);
    const rc_entry *end = owner->logging.log_cursor;
    for (const rc_entry *entry = rc_first_entry(owner); entry < end; entry++) {
        if (end - entry > LOOK_AHEAD_ENTRIES) {
            __builtin_prefetch(entry[LOOK_AHEAD_ENTRIES].slot, 1);
            __builtin_prefetch(gc_trace_peek(entry[LOOK_AHEAD_ENTRIES / 2].slot), 1);
            __builtin_prefetch(entry[LOOK_AHEAD_ENTRIES / 2].counted, 1);
        }
        if (!rc_is_counted(gc_trace_peek(entry->slot)))
            count_slot(&c, entry->slot);
        if (gc_untagged(entry->counted))
            release(heap, self, gc_untagged(entry->counted), shared);
        if (mutator->work.used_bytes > 0) {
            close_counter(&c);
            drain(heap, mutator, shared);
            c = open_counter(heap, self, shared);
        }
    }
    close_counter(&c);
    self->tally.entries += rc_entry_count(owner);
    self->tally.units += RC_ENTRY_UNITS * rc_entry_count(owner);
    owner->logging.log_cursor = rc_first_entry(owner);
    while (owner->released.used_bytes > 0)
        release(heap, self, rc_pop(&owner->released), shared);
}

static void hold(rc_heap *heap, rc_mutator *self, rc_mutator *owner, gc_ref *roots,
                 size_t root_count, bool shared) {
    counter c = open_counter(heap, self, shared);
    for (size_t i = 0; i < root_count; i++) {
        if (!roots[i].object)
            continue;
        roots[i].object = count(&c, roots[i].object, NULL);
        rc_push(heap, &owner->held, roots[i].object);
    }
    c.units += RC_ENTRY_UNITS * root_count;
    close_counter(&c);
}

/* Doing this again in the same pause changes no count. */
static void count_references(rc_heap *heap, gc_mutator *mutator, bool with_logs, bool shared) {
    rc_mutator *self = (rc_mutator *)mutator;
    rc_allocator_prefer_warm(&self->allocator, &heap->space, mutator);
    gc_mutator *claimed;
    for (unsigned turn = 0; (claimed = gc_world_claim(mutator, &turn));) {
        rc_mutator *owner = (rc_mutator *)claimed;
        gc_buffer_move(&heap->base, &owner->released, &owner->held);
        hold(heap, self, owner, claimed->roots, claimed->root_count, shared);
        hold(heap, self, owner, gc_buffer_refs(&claimed->dead), gc_buffer_ref_count(&claimed->dead),
             shared);
        drain(heap, mutator, shared);
        if (with_logs && shared)
            apply_log_as(heap, self, owner, true);
        else if (with_logs)
            apply_log_as(heap, self, owner, false);
    }
    while (shared && gc_pool_take(mutator))
        drain(heap, mutator, shared);
}

static void roots_task(gc_mutator *self, void *heap, bool shared) {
    count_references(heap, self, false, shared);
}

static void counting_task(gc_mutator *self, void *heap, bool shared) {
    count_references(heap, self, true, shared);
}

/* A finalizable object that outlives the nursery gets a stuck count. So only a trace finds it dead,
 * and no pause in between need look at it. */
static gc_object *keep_finalizable(void *heap, gc_object *object) {
    if (gc_nursery_holds(&((rc_heap *)heap)->nursery, object))
        object = gc_copy_of(object);
    if (object)
        object->header |= RC_COUNT_BITS;
    return object;
}

static void settle_task(gc_mutator *self, void *data, bool shared) {
    (void)shared;
    rc_heap *heap = data;
    gc_mutator *claimed;
    for (unsigned turn = 0; (claimed = gc_world_claim(self, &turn));) {
        rc_mutator *owner = (rc_mutator *)claimed;
        rc_allocator_record(&owner->allocator, &heap->space);
        rc_remember_slots(heap, owner);
        gc_backlog_return(&heap->grey, claimed, &owner->grey, 0);
        owner->tally.overwritten = gc_buffer_ref_count(&owner->overwritten);
        gc_backlog_return(&heap->dying, claimed, &owner->overwritten, 0);
        gc_backlog_return(&heap->dying, claimed, &owner->dying, 0);
        gc_nursery_empty(&heap->nursery, claimed);
        rc_restart_log(heap, owner);
        owner->granted_at_pause_bytes = claimed->granted_bytes;
        owner->tally.promoted_bytes = owner->allocator.copied_bytes;
        owner->allocator.copied_bytes = 0;
        owner->tally.units += owner->tally.promoted_bytes / RC_BYTES_PER_UNIT;
        gc_tally_hand_in(claimed, &owner->tally, sizeof owner->tally);
    }
}

rc_tally rc_end_epoch(rc_heap *heap, gc_mutator *self) {
    gc_nursery_release_blocks(&heap->nursery);
    bool has_trial = rc_trial_is_due(heap);
    if (has_trial) {
        gc_world_run(self, roots_task, heap, GC_TASK_BRIEF);
        rc_begin_trial(heap, (rc_mutator *)self);
    }
    gc_trace_heap(self, &(gc_tracing){counting_task, keep_finalizable, heap, GC_TASK_BRIEF, true});
    gc_world_run(self, settle_task, heap, GC_TASK_BRIEF);
    heap->space.lowest_freed = GC_NO_BLOCK;
    rc_tally sum;
    gc_tally_collect(&heap->base, &sum, sizeof sum);
    sum.young_bytes = heap->base.allocated_at_stop_bytes - heap->allocated_bytes - sum.large_bytes;
    heap->allocated_bytes = heap->base.allocated_at_stop_bytes;
    double survival = (double)sum.promoted_bytes / (double)(sum.young_bytes + 1);
    if (has_trial)
        rc_end_trial(heap, survival);
    else
        heap->survival_without_trial = survival;
    rc_count_work(heap, sum.units);
    return sum;
}

/* A finalizable object that was found dead since the roots were counted has a stuck count. */
void rc_hold_moved_roots(rc_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        const gc_mutator *owner = gc_mutator_at(&heap->base, i);
        gc_buffer *held = &rc_mutator_at(heap, i)->held;
        held->used_bytes = 0;
        for (size_t root = 0; root < owner->root_count; root++)
            if (owner->roots[root].object)
                rc_push(heap, held, owner->roots[root].object);
        for (size_t dead = 0; dead < gc_buffer_ref_count(&owner->dead); dead++)
            rc_push(heap, held, gc_buffer_refs(&owner->dead)[dead].object);
    }
}
