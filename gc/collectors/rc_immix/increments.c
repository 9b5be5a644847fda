/* The work between pauses, and the slow path of allocation. Helpers do that work as fast as they
 * can. A mutator does an increment of it when it takes memory, if the work is behind. */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/os.h"
#include "gc/core/world.h"

#define LATE_PROGRESS 0.8
enum {
    /* An increment lasts up to this fraction of the pause goal. */
    INCREMENT_FRACTION = 2,
    /* A thread that finds no memory works for up to this many pause goals before a fallback. */
    MOST_STALL_PAUSES = 8,
    /* It also ends this many epochs, since a trace moves to its next phase only in a pause. */
    MOST_STALL_EPOCHS = 4,
    /* A thread's large objects may take this many slices of the nursery in an epoch. */
    LARGE_SLICES = 2,
};

bool rc_work_a_little(gc_mutator *mutator) {
    rc_heap *heap = (rc_heap *)mutator->heap;
    rc_mutator *self = (rc_mutator *)mutator;
    size_t units = 0;
    if (!gc_backlog_is_done(&heap->dying)) {
        units = rc_free_some(heap, self, RC_SLICE_UNITS);
        atomic_fetch_sub_explicit(&heap->owed_units, (int64_t)units, memory_order_relaxed);
    } else if (heap->phase == RC_MARKING) {
        units = rc_mark_some(heap, self);
    }
    if (units == 0 && heap->phase == RC_SWEEPING)
        units = rc_sweep_some(heap);
    if (units > 0)
        rc_count_work(heap, units);
    return units > 0;
}

static bool has_work(const rc_heap *heap) {
    return !gc_backlog_is_done(&heap->dying) || !gc_backlog_is_done(&heap->grey) ||
           (heap->phase == RC_SWEEPING && heap->swept_blocks < heap->space.blocks.count);
}

/* `progress` is the part of the epoch that has passed. */
static bool is_behind(const rc_heap *heap, double progress) {
    if (!has_work(heap))
        return false;
    if (heap->phase == RC_SWEEPING)
        return true;
    /* Helpers have most of the epoch to do the decrements by themselves. */
    if (!gc_backlog_is_done(&heap->dying) &&
        (heap->base.helpers == 0 || progress > LATE_PROGRESS) &&
        atomic_load_explicit(&heap->owed_units, memory_order_relaxed) > 0)
        return true;
    double due_bytes = (double)heap->first_due_bytes +
                       progress * (double)(heap->last_due_bytes - heap->first_due_bytes);
    return heap->phase == RC_MARKING &&
           (double)atomic_load_explicit(&heap->marked_bytes, memory_order_relaxed) < due_bytes;
}

static void report(rc_heap *heap, const gc_mutator *self, uint64_t start_ns) {
    if (!heap->base.config.listener.interrupted)
        return;
    gc_interruption increment = {start_ns, gc_heap_now_ns(&heap->base), self->index, false};
    pthread_mutex_lock(&heap->listener_lock);
    heap->base.config.listener.interrupted(&increment);
    pthread_mutex_unlock(&heap->listener_lock);
}

static bool pause_is_waiting(const rc_heap *heap) {
    return atomic_load(&heap->base.world.stopper) != NULL;
}

/* The first memory after a pause comes with no increment, which would add to that pause. */
static void keep_pace(rc_heap *heap, rc_mutator *self) {
    gc_mutator *mutator = &self->logging.base;
    uint64_t taken_bytes = mutator->granted_bytes - self->granted_at_pause_bytes;
    double progress = heap->base.config.stress_bytes
                          ? 1
                          : (double)taken_bytes / (double)heap->nursery.slice_limit_bytes;
    if (progress == 0 || !is_behind(heap, progress))
        return;
    uint64_t start_ns = gc_heap_now_ns(&heap->base);
    uint64_t deadline_ns = start_ns + heap->pacer.pause_ns / INCREMENT_FRACTION;
    /* A chain can't be shared, so the mutator may have to wait for the thread that has it. */
    for (unsigned turns = 0; is_behind(heap, progress) && !pause_is_waiting(heap) &&
                             gc_heap_now_ns(&heap->base) < deadline_ns;)
        if (!rc_work_a_little(mutator))
            gc_os_spin(&turns);
    report(heap, mutator, start_ns);
}

/* A large object is mature from the start, and is held until the next pause. */
static gc_object *take(rc_heap *heap, rc_mutator *self, size_t size) {
    gc_mutator *mutator = &self->logging.base;
    if (size <= GC_MAX_MEDIUM_BYTES)
        return gc_nursery_allocate(&heap->nursery, mutator, size);
    if (self->tally.large_bytes >= LARGE_SLICES * heap->nursery.slices->size_bytes)
        return NULL;
    gc_object *object =
        rc_space_allocate_large(&heap->space, &self->allocator, size, heap->nursery.reserve_blocks);
    if (object) {
        mutator->granted_bytes += size;
        self->tally.large_bytes += size;
        rc_push(heap, &self->held, object);
    }
    return object;
}

static void end_epoch(gc_mutator *mutator) {
    mutator->wants_collection = true;
    gc_poll_slow(mutator);
}

/* Works, or waits for others' work, until the object fits or there is nothing more to do. */
static gc_object *work_for_room(rc_heap *heap, rc_mutator *self, size_t size,
                                uint64_t deadline_ns) {
    gc_mutator *mutator = &self->logging.base;
    uint64_t start_ns = gc_heap_now_ns(&heap->base);
    gc_object *object = NULL;
    if (!has_work(heap))
        return NULL;
    for (unsigned turns = 0; !object && has_work(heap) && !pause_is_waiting(heap) &&
                             gc_heap_now_ns(&heap->base) < deadline_ns;) {
        if (!rc_work_a_little(mutator))
            gc_os_spin(&turns);
        object = take(heap, self, size);
    }
    report(heap, mutator, start_ns);
    return object;
}

static gc_object *stall(rc_heap *heap, rc_mutator *self, size_t size) {
    uint64_t deadline_ns = gc_heap_now_ns(&heap->base) + MOST_STALL_PAUSES * heap->pacer.pause_ns;
    atomic_fetch_add_explicit(&heap->stalls, 1, memory_order_relaxed);
    gc_object *object = work_for_room(heap, self, size, deadline_ns);
    for (unsigned epochs = 0; !object && epochs < MOST_STALL_EPOCHS &&
                              (heap->phase != RC_IDLE || pause_is_waiting(heap)) &&
                              gc_heap_now_ns(&heap->base) < deadline_ns;
         epochs++) {
        end_epoch(&self->logging.base);
        if (!(object = take(heap, self, size)))
            object = work_for_room(heap, self, size, deadline_ns);
    }
    return object;
}

/* Ordinary pauses start here, so the core sees an object that does not fit only as a last resort.
 */
gc_object *rc_allocate(gc_mutator *mutator, size_t size) {
    rc_heap *heap = (rc_heap *)mutator->heap;
    rc_mutator *self = (rc_mutator *)mutator;
    gc_object *object = size <= GC_MAX_MEDIUM_BYTES ? gc_take_from_buffer(mutator, size) : NULL;
    if (object || heap->base.in_pause)
        return object ? object : take(heap, self, size);
    keep_pace(heap, self);
    if ((object = take(heap, self, size)))
        return object;
    /* Threads that share a CPU may use up a whole epoch before this one runs again. */
    do
        end_epoch(mutator);
    while (!(object = take(heap, self, size)) && size <= GC_MAX_MEDIUM_BYTES &&
           heap->nursery.blocks_set_aside > 0);
    return object ? object : stall(heap, self, size);
}

gc_ref gc_allocate_tagged(gc_mutator *mutator, size_t slots, size_t bytes) {
    gc_object *object = gc_allocate_slow(mutator, gc_shape_size(slots, bytes));
    object->header = gc_header_make(slots, bytes) | GC_HEADER_OLD | RC_COUNT_ONE;
    for (size_t i = 0; i < slots; i++)
        object->slots[i].object = rc_counted(NULL);
    return (gc_ref){object};
}
