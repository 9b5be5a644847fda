/* Decrements between pauses. No count rises then, so whoever finds a count of one holds the last
 * reference, and frees the object without writing to it. */
#include "gc/collectors/rc_immix/state.h"

/* An object is prefetched, and waits while this many others are read. It is a power of two. */
enum { QUEUE_LENGTH = 8 };

GC_INLINE void push_slots(rc_heap *heap, rc_mutator *self, const gc_ref *slots, size_t count) {
    gc_ref *first = gc_buffer_push(&heap->base, &self->dying, count * sizeof *slots), *top = first;
    for (size_t i = count; i-- > 0;) {
        top->object = gc_untagged(slots[i].object);
        top += top->object != NULL;
    }
    self->dying.used_bytes -= (count - (size_t)(top - first)) * sizeof *slots;
}

/* Pushes one piece of a dead array, and the array again if more is left. Once begun, the array has
 * no GC_HEADER_OLD, and its first slot tells how many are done. */
static bool push_piece(rc_heap *heap, rc_mutator *self, gc_object *array) {
    size_t first = array->header & GC_HEADER_OLD ? 0 : (size_t)array->slots[0].object;
    size_t left = gc_header_slots(array->header) - first;
    if (left > RC_PIECE_SLOTS)
        rc_push(heap, &self->dying, array);
    push_slots(heap, self, array->slots + first, gc_min(left, RC_PIECE_SLOTS));
    array->header &= ~GC_HEADER_OLD;
    array->slots[0].object = (gc_object *)(first + RC_PIECE_SLOTS);
    return left > RC_PIECE_SLOTS;
}

/* Freeing an object stands in for a trace's scan of it, so one that stays must be marked. */
GC_INLINE size_t decrement(rc_heap *heap, rc_mutator *self, rc_freer *freer, gc_object *object,
                           bool shared) {
    if (rc_decrement_unless_last(object, shared)) {
        if (GC_UNLIKELY(heap->phase == RC_MARKING) && rc_is_white(&heap->space, object))
            rc_push(heap, &self->grey, object);
        return RC_OBJECT_UNITS;
    }
    size_t slots = gc_header_slots(object->header), size = gc_header_size(object->header);
    if (GC_UNLIKELY(slots > RC_PIECE_SLOTS)) {
        if (push_piece(heap, self, object))
            return RC_PIECE_SLOTS;
        slots = RC_PIECE_SLOTS;
    } else if (slots > 0) {
        push_slots(heap, self, object->slots, slots);
    }
    rc_free(&heap->space, freer, object, size);
    return RC_OBJECT_UNITS + slots + size / GC_BITMAP_SPAN_BYTES;
}

GC_INLINE size_t free_as(rc_heap *heap, rc_mutator *self, size_t most_units, bool shared) {
    const gc_mutator *mutator = &self->logging.base;
    gc_object *queue[QUEUE_LENGTH];
    rc_freer freer = {0};
    size_t units = 0, borrowed_bytes = 0, queued = 0, done = 0;
    while (units < most_units) {
        for (; queued - done < QUEUE_LENGTH && self->dying.used_bytes > 0; queued++) {
            gc_object *object = queue[queued % QUEUE_LENGTH] = rc_pop(&self->dying);
            __builtin_prefetch(object);
            __builtin_prefetch(object->slots + 2);
            __builtin_prefetch(&heap->space.used[rc_bit_of(&heap->space, object) / GC_BITS_PER_WORD]);
        }
        if (done < queued) {
            units += decrement(heap, self, &freer, queue[done++ % QUEUE_LENGTH], shared);
            continue;
        }
        size_t bytes =
            gc_bag_take(&heap->dying.bag, mutator, &self->dying, sizeof(gc_ref), RC_BORROWED_REFS);
        if (bytes == 0)
            break;
        borrowed_bytes += bytes;
    }
    if (units == 0)
        return 0;
    while (done < queued)
        rc_push(heap, &self->dying, queue[--queued % QUEUE_LENGTH]);
    rc_freer_flush(&heap->space, &freer);
    atomic_fetch_add_explicit(&heap->counted_bytes, freer.freed_bytes, memory_order_relaxed);
    gc_backlog_return(&heap->grey, mutator, &self->grey, 0);
    gc_backlog_return(&heap->dying, mutator, &self->dying, borrowed_bytes);
    return units;
}

size_t rc_free_some(rc_heap *heap, rc_mutator *self, size_t most_units) {
    return heap->space.shared ? free_as(heap, self, most_units, true)
                              : free_as(heap, self, most_units, false);
}
