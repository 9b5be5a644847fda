/* Reading an object's header is the cache miss that marking costs. So a newly marked object is
 * prefetched, and waits in a short queue while others are read. */
#include "gc/mechanisms/lines/line_marking.h"

#include "gc/mechanisms/lines/line_evacuation.h"

#include <string.h>

/* A core can have about this many misses under way. It is a power of two. */
enum { QUEUE_LENGTH = 8 };

typedef struct marking {
    gc_line_space *space;
    const gc_line_marking *how;
} marking;

/* Each thread copies what it needs of the space, since a store to a line mark may alias anything
 * that is not local. */
typedef struct marker {
    char *base;
    size_t bytes;
    const uint8_t *states;
    uint64_t *bits;
    uint8_t *line_marks;
    const marking *all;
    gc_object **queue;
    size_t queued, scanned; /* running totals */
} marker;

/* Relaxed order is enough: all markers write the same value, and the task's end publishes it. */
GC_INLINE void mark_line(const marker *m, size_t offset) {
    __atomic_store_n(&m->line_marks[offset / GC_LINE_BYTES], 1, __ATOMIC_RELAXED);
}

GC_INLINE void scan_oldest(gc_mutator *self, marker *m) {
    gc_object *object = m->queue[m->scanned++ % QUEUE_LENGTH];
    uint64_t header = object->header;
    if (!(header & GC_HEADER_OLD))
        object->header = header | GC_HEADER_OLD;
    size_t first = (size_t)((char *)object - m->base), size = gc_header_size(header);
    mark_line(m, first);
    mark_line(m, first + size - 1);
    /* No other object touches the lines between. */
    if (GC_UNLIKELY(size > GC_LINE_BYTES))
        memset(m->line_marks + first / GC_LINE_BYTES + 1, 1,
               (first + size - 1) / GC_LINE_BYTES - first / GC_LINE_BYTES - 1);
    gc_trace_push(self, object->slots, gc_header_slots(header));
}

GC_INLINE void enqueue(gc_mutator *self, marker *m, gc_object *object) {
    __builtin_prefetch(object, 1);
    __builtin_prefetch(object->slots + 2, 1);
    if (m->queued - m->scanned == QUEUE_LENGTH)
        scan_oldest(self, m);
    m->queue[m->queued++ % QUEUE_LENGTH] = object;
}

/* Returns the object or its copy, if this thread is to scan it. The store pairs with the load in
 * visit(), since a second thread may come to a slot that is remembered twice. */
static gc_object *reach_chosen(gc_mutator *self, gc_line_space *space, gc_ref *slot,
                               gc_object *object, bool shared) {
    bool stays;
    gc_object *copy = gc_line_space_evacuate(space, self, object, &stays, shared);
    if (!copy)
        return stays ? object : NULL;
    __atomic_store_n(&slot->object, copy, __ATOMIC_RELEASE);
    size_t bit = gc_block_offset(&space->blocks, copy) / GC_WORD_BYTES;
    return gc_bitmap_mark(space->compactor.marks.bits, bit, shared) ? copy : NULL;
}

GC_INLINE void visit(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    marker *m = data;
    gc_object *object = shared ? __atomic_load_n(&slot->object, __ATOMIC_ACQUIRE) : slot->object;
    size_t offset = (uintptr_t)object - (uintptr_t)m->base;
    if (offset >= m->bytes) {
        if (GC_UNLIKELY(object))
            m->all->how->visit_outsider(self, slot, shared);
        return;
    }
    uint8_t state = __atomic_load_n(&m->states[offset / GC_BLOCK_BYTES], __ATOMIC_RELAXED);
    if (state == GC_BLOCK_LEAVES) {
        /* A leaf's header is not read, so assume the largest size that its block allows. */
        mark_line(m, offset);
        mark_line(m, gc_min(offset + GC_MAX_LEAF_BYTES - 1, offset | (GC_BLOCK_BYTES - 1)));
    } else if (GC_UNLIKELY(state >= GC_BLOCK_EVACUATING)
                   ? (object = reach_chosen(self, m->all->space, slot, object, shared)) != NULL
                   : gc_bitmap_mark(m->bits, offset / GC_WORD_BYTES, shared)) {
        enqueue(self, m, object);
    }
}

GC_INLINE void drain(gc_mutator *self, marker *m, bool shared) {
    for (size_t offered_at = m->queued;;) {
        if (self->work.used_bytes == 0) {
            if (m->scanned == m->queued)
                return;
            scan_oldest(self, m);
            continue;
        }
        gc_slot_range range = ((gc_slot_range *)(self->work.items + self->work.used_bytes))[-1];
        if (GC_UNLIKELY(range.end - range.next > GC_TRACE_FEW_SLOTS)) {
            gc_trace_step(self, visit, m, shared);
        } else {
            self->work.used_bytes -= sizeof range;
            do
                visit(self, m, range.next, shared);
            while (++range.next < range.end);
        }
        if (shared && m->queued - offered_at >= GC_TRACE_SLOTS_PER_OFFER) {
            gc_pool_offer(self);
            offered_at = m->queued;
        }
    }
}

GC_INLINE void mark_as(gc_mutator *self, const marking *all, bool shared) {
    const gc_line_space *space = all->space;
    gc_object *queue[QUEUE_LENGTH];
    marker m = {.base = space->blocks.base,
                .bytes = space->blocks.count * GC_BLOCK_BYTES,
                .states = space->blocks.states,
                .bits = space->compactor.marks.bits,
                .line_marks = space->line_marks,
                .all = all,
                .queue = queue};
    for (unsigned turn = 0; gc_trace_find_work(self, all->how->more_roots, &turn, shared);)
        drain(self, &m, shared);
}

static void mark_task(gc_mutator *self, void *data, bool shared) {
    if (shared)
        mark_as(self, data, true);
    else
        mark_as(self, data, false);
}

/* A leaf has no mark bit, so it counts as alive while its lines are marked. */
static gc_object *survivor(void *data, gc_object *object) {
    const marking *all = data;
    const gc_line_space *space = all->space;
    size_t offset = gc_block_offset(&space->blocks, object);
    if (offset >= space->blocks.count * GC_BLOCK_BYTES)
        return all->how->outsider_was_reached(object) ? object : NULL;
    if (space->blocks.states[offset / GC_BLOCK_BYTES] == GC_BLOCK_EVACUATING && gc_copy_of(object))
        return gc_copy_of(object);
    if (space->blocks.states[offset / GC_BLOCK_BYTES] != GC_BLOCK_LEAVES)
        return gc_bitmap_test(space->compactor.marks.bits, offset / GC_WORD_BYTES) ? object : NULL;
    size_t last = offset + gc_header_size(object->header) - 1;
    return space->line_marks[offset / GC_LINE_BYTES] && space->line_marks[last / GC_LINE_BYTES]
               ? object
               : NULL;
}

void gc_line_space_mark(gc_line_space *space, gc_mutator *self, const gc_line_marking *how) {
    size_t count = space->blocks.count;
    if (!how->young_only) {
        gc_clear_marks(self, space->line_marks, count * GC_BLOCK_LINES);
        gc_clear_marks(self, space->compactor.marks.bits,
                       count * GC_BLOCK_MARK_WORDS * sizeof(uint64_t));
    }
    marking all = {space, how};
    gc_trace_heap(self, &(gc_tracing){mark_task, survivor, &all, GC_TASK_LONG, how->young_only});
    gc_line_space_end_evacuation(space);
}
