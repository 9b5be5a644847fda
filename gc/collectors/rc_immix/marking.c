/* The snapshot trace, which finds the cycles and the stuck counts that counting leaves.
 *
 * Invariant: all that was reachable when it began is marked or freed by its end. Every reference
 * that is removed meanwhile is decremented, and that makes its object grey.
 *
 * Between pauses, marking waits while any decrements are left, so no object is freed while it is
 * being scanned. One may be freed while it is grey, but is then black, and is passed over. */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/weak.h"

enum {
    /* An object is prefetched, and waits while this many others are read. It is a power of two. */
    QUEUE_LENGTH = 8,
    SWEEP_BLOCKS = RC_SLICE_UNITS / GC_BLOCK_MARK_WORDS,
};

static void shade_all(rc_heap *heap, rc_mutator *self, const gc_buffer *refs) {
    for (size_t i = 0; i < gc_buffer_ref_count(refs); i++)
        rc_push(heap, &self->grey, gc_buffer_refs(refs)[i].object);
    gc_backlog_return(&heap->grey, &self->logging.base, &self->grey, 0);
}

void rc_begin_marking(rc_heap *heap, rc_mutator *self) {
    heap->phase = RC_MARKING;
    heap->space.black = ~heap->space.black;
    heap->space.has_white = true;
    heap->marked_bytes = heap->first_due_bytes = heap->last_due_bytes = 0;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        shade_all(heap, self, &rc_mutator_at(heap, i)->held);
        shade_all(heap, self, &gc_mutator_at(&heap->base, i)->dead);
    }
}

/* A slot may hold a young object, or any that the mutator has stored since. Those are not white. */
GC_INLINE void scan(rc_heap *heap, rc_mutator *self, rc_stack *stack, gc_ref *slots, size_t count) {
    const rc_space *space = &heap->space;
    rc_stack_reserve(heap, stack, &self->grey, count);
    for (size_t i = count; i-- > 0;) {
        gc_object *object = gc_untagged(__atomic_load_n(&slots[i].object, __ATOMIC_RELAXED));
        /* The nursery lies below the space. */
        if ((char *)object < space->blocks.base)
            continue;
        rc_note_slot(heap, self, slots + i, object);
        if (rc_is_white(space, object))
            stack->top++->object = object;
    }
}

/* A tagged address in `grey` stands for the piece of an array that starts there. The array must not
 * be freed under its pieces, so it gets a count. Returns the slots that are left over at its start.
 */
GC_INLINE size_t split(rc_heap *heap, rc_mutator *self, rc_stack *stack, gc_object *array,
                       uint64_t header) {
    rc_increment(array, header, heap->space.shared);
    rc_push(heap, &self->arrays, array);
    size_t slots = gc_header_slots(header);
    rc_stack_reserve(heap, stack, &self->grey, slots / RC_PIECE_SLOTS);
    for (; slots > RC_PIECE_SLOTS; slots -= RC_PIECE_SLOTS)
        stack->top++->object = rc_counted((gc_object *)(array->slots + slots - RC_PIECE_SLOTS));
    return slots;
}

GC_INLINE size_t mark(rc_heap *heap, rc_mutator *self, rc_stack *stack, gc_object *object,
                      size_t *marked_bytes, bool shared) {
    const rc_space *space = &heap->space;
    if (GC_UNLIKELY(rc_is_counted(object))) {
        scan(heap, self, stack, (gc_ref *)gc_untagged(object), RC_PIECE_SLOTS);
        *marked_bytes += RC_PIECE_SLOTS * GC_WORD_BYTES;
        return RC_PIECE_SLOTS;
    }
    if (!rc_is_white(space, object))
        return 1;
    uint64_t header = gc_header_of(object);
    size_t size = gc_header_size(header), slots = gc_header_slots(header);
    /* Only the first word can be lost to another marker. */
    for (size_t bit = rc_bit_of(space, object), end = bit + size / GC_WORD_BYTES; bit < end;) {
        size_t word = bit / GC_BITS_PER_WORD, next = gc_min(end, (word + 1) * GC_BITS_PER_WORD);
        if (!rc_blacken_word(space, word, gc_bitmap_mask(bit, next), shared))
            return 1;
        bit = next;
    }
    if (GC_UNLIKELY(slots > RC_PIECE_SLOTS))
        slots = split(heap, self, stack, object, header);
    if (slots > 0)
        scan(heap, self, stack, object->slots, slots);
    *marked_bytes += size - (gc_header_slots(header) - slots) * GC_WORD_BYTES;
    return RC_OBJECT_UNITS + slots + size / GC_BITMAP_SPAN_BYTES;
}

GC_INLINE size_t mark_as(rc_heap *heap, rc_mutator *self, bool shared) {
    const gc_mutator *mutator = &self->logging.base;
    gc_object *queue[QUEUE_LENGTH];
    rc_stack stack = {0};
    size_t units = 0, marked_bytes = 0, borrowed_bytes = 0, queued = 0, done = 0;
    while (units < RC_SLICE_UNITS) {
        for (; queued - done < QUEUE_LENGTH && stack.top != stack.bottom; queued++) {
            const gc_object *object = queue[queued % QUEUE_LENGTH] = (--stack.top)->object;
            __builtin_prefetch(object);
            __builtin_prefetch((const char *)object + 4 * GC_WORD_BYTES);
            __builtin_prefetch(
                &heap->space.colours[rc_bit_of(&heap->space, object) / GC_BITS_PER_WORD]);
        }
        if (done < queued) {
            units += mark(heap, self, &stack, queue[done++ % QUEUE_LENGTH], &marked_bytes, shared);
            continue;
        }
        borrowed_bytes += rc_stack_borrow(&stack, &self->grey, &heap->grey, self);
        if (stack.top == stack.bottom)
            break;
    }
    if (units == 0)
        return 0;
    rc_stack_close(&stack, &self->grey);
    while (done < queued)
        rc_push(heap, &self->grey, queue[--queued % QUEUE_LENGTH]);
    rc_remember_slots(heap, self);
    atomic_fetch_add_explicit(&heap->marked_bytes, marked_bytes, memory_order_relaxed);
    gc_backlog_return(&heap->grey, mutator, &self->grey, borrowed_bytes);
    return units;
}

size_t rc_mark_some(rc_heap *heap, rc_mutator *self) {
    return heap->space.shared ? mark_as(heap, self, true) : mark_as(heap, self, false);
}

static gc_object *if_black(void *space, gc_object *object) {
    return rc_is_white(space, object) ? NULL : object;
}

/* Finalizable objects that are still white are dead, but what they reach must be marked too. */
void rc_try_to_end_marking(rc_heap *heap, rc_mutator *self) {
    if (!gc_backlog_is_done(&heap->grey))
        return;
    if (gc_find_dead_finalizable(&heap->base,
                                 &(gc_tracing){.survivor = if_black, .data = &heap->space})) {
        for (unsigned i = 0; i < heap->base.config.threads; i++)
            shade_all(heap, self, &gc_mutator_at(&heap->base, i)->dead);
        return;
    }
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++)
        gc_backlog_return(&heap->dying, &self->logging.base, &rc_mutator_at(heap, i)->arrays, 0);
    heap->claimed_blocks = heap->swept_blocks = 0;
    heap->phase = RC_SWEEPING;
}

/* What the dead objects referred to keeps their counts. If it dies too, a later trace frees it. */
size_t rc_sweep_some(rc_heap *heap) {
    size_t count = heap->space.blocks.count;
    if (heap->claimed_blocks >= count)
        return 0;
    size_t first = gc_min(atomic_fetch_add(&heap->claimed_blocks, SWEEP_BLOCKS), count);
    size_t end = gc_min(first + SWEEP_BLOCKS, count);
    atomic_fetch_add_explicit(&heap->traced_bytes, rc_space_sweep(&heap->space, first, end),
                              memory_order_relaxed);
    heap->swept_blocks += end - first;
    return (end - first) * GC_BLOCK_MARK_WORDS;
}
