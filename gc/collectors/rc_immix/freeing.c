/* Decrements between pauses. Only a reachable object's count can rise meanwhile, since marking
 * waits for this work. So whoever finds a count of one holds the last reference, and frees the
 * object without writing to it. */
#include "gc/collectors/rc_immix/state.h"

/* Objects that die together were mostly promoted together. Freeing visits them in the order that
 * promotion did, and so can prefetch what lies ahead. It also prefetches from deeper in its stack.
 */
enum { AHEAD_BYTES = 1024, NEAR_BYTES = 64, FAR_BYTES = 8192, AHEAD_REFS = 6 };

/* `*frontier` is how far the memory has been prefetched. It runs ahead only once a second object
 * has been found near the first, so a lone object costs no more than its own line. */
GC_INLINE void read_ahead(const char **frontier, const char *object) {
    if ((uintptr_t)object + AHEAD_BYTES - (uintptr_t)*frontier > AHEAD_BYTES + NEAR_BYTES) {
        if ((uintptr_t)*frontier - (uintptr_t)object > FAR_BYTES)
            *frontier = object + GC_CACHE_LINE_BYTES;
        return;
    }
    for (; *frontier < object + AHEAD_BYTES; *frontier += GC_CACHE_LINE_BYTES)
        __builtin_prefetch(*frontier);
}

GC_INLINE void push_slots(rc_stack *stack, const gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gc_object *object = gc_untagged(slots[i].object);
        if (object) {
            __builtin_prefetch(object);
            stack->top++->object = object;
        }
    }
}

/* Pushes one piece of a dead array, and the array again if more is left. Once begun, the array has
 * no GC_HEADER_OLD, and its first slot tells how many are done. */
GC_INLINE bool push_piece(rc_stack *stack, gc_object *array) {
    size_t first = array->header & GC_HEADER_OLD ? 0 : (size_t)array->slots[0].object;
    size_t left = gc_header_slots(array->header) - first;
    if (left > RC_PIECE_SLOTS)
        stack->top++->object = array;
    push_slots(stack, array->slots + first, gc_min(left, RC_PIECE_SLOTS));
    array->header &= ~GC_HEADER_OLD;
    array->slots[0].object = (gc_object *)(first + RC_PIECE_SLOTS);
    return left > RC_PIECE_SLOTS;
}

/* Freeing an object stands in for a trace's scan of it, so one that stays must be marked. */
GC_INLINE size_t decrement(rc_heap *heap, rc_mutator *self, rc_stack *stack, rc_freer *freer,
                           gc_object *object, bool shared) {
    if (rc_decrement_unless_last(object, shared)) {
        if (GC_UNLIKELY(heap->phase == RC_MARKING) && rc_is_white(&heap->space, object))
            rc_push(heap, &self->grey, object);
        return RC_OBJECT_UNITS;
    }
    size_t slots = gc_header_slots(object->header), size = gc_header_size(object->header);
    if (GC_UNLIKELY(slots > RC_PIECE_SLOTS)) {
        rc_stack_reserve(heap, stack, &self->dying, RC_PIECE_SLOTS + 1);
        if (push_piece(stack, object))
            return RC_PIECE_SLOTS;
        slots = RC_PIECE_SLOTS;
    } else if (slots > 0) {
        rc_stack_reserve(heap, stack, &self->dying, slots);
        push_slots(stack, object->slots, slots);
    }
    rc_free(&heap->space, freer, object, size);
    return RC_OBJECT_UNITS + slots + size / GC_BITMAP_SPAN_BYTES;
}

GC_INLINE size_t free_as(rc_heap *heap, rc_mutator *self, size_t most_units, bool shared) {
    rc_freer freer = {0};
    rc_stack stack = {0};
    const char *frontier = NULL;
    size_t units = 0, borrowed_bytes = 0;
    while (units < most_units) {
        if (stack.top == stack.bottom) {
            borrowed_bytes += rc_stack_borrow(&stack, &self->dying, &heap->dying, self);
            if (stack.top == stack.bottom)
                break;
        }
        gc_object *object = (--stack.top)->object;
        if (stack.top - stack.bottom >= AHEAD_REFS) {
            const gc_object *later = stack.top[-AHEAD_REFS].object;
            __builtin_prefetch(later);
            __builtin_prefetch(
                &heap->space.used[rc_bit_of(&heap->space, later) / GC_BITS_PER_WORD]);
        }
        read_ahead(&frontier, (char *)object);
        units += decrement(heap, self, &stack, &freer, object, shared);
    }
    if (units == 0)
        return 0;
    rc_stack_close(&stack, &self->dying);
    rc_freer_flush(&heap->space, &freer);
    atomic_fetch_add_explicit(&heap->counted_bytes, freer.freed_bytes, memory_order_relaxed);
    gc_backlog_return(&heap->grey, &self->logging.base, &self->grey, 0);
    gc_backlog_return(&heap->dying, &self->logging.base, &self->dying, borrowed_bytes);
    return units;
}

size_t rc_free_some(rc_heap *heap, rc_mutator *self, size_t most_units) {
    if (!heap->dying.bag.stocked)
        return 0;
    return heap->space.shared ? free_as(heap, self, most_units, true)
                              : free_as(heap, self, most_units, false);
}
