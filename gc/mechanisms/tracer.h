/* A depth-first trace from the roots, on one thread or several. It is all inline, so that each
 * collector gets a copy with its own visitor compiled in. */
#pragma once

#include "gc/core/weak.h"
#include "gc/mechanisms/work_pool.h"

/* Handles one slot. It calls gc_trace_push for each object that it is the first to reach. */
typedef void gc_visitor(gc_mutator *self, void *data, gc_ref *slot, bool shared);

enum {
    /* Longer ranges are halved, which keeps the stack short and lets threads share an array. */
    GC_TRACE_SLICE_SLOTS = 256,
    /* Sharing work costs a few cache misses, so a thread visits this many slots between offers. */
    GC_TRACE_SLOTS_PER_OFFER = 1024,
    /* An object with more slots than this is treated as an array. */
    GC_TRACE_FEW_SLOTS = 8,
    GC_TRACE_PREFETCH_LINES = 6,
    GC_TRACE_LOOK_AHEAD_BYTES = 8192,
};

GC_INLINE void gc_trace_push(gc_mutator *self, gc_ref *slots, size_t count) {
    if (count > 0)
        *(gc_slot_range *)gc_buffer_push(self->heap, &self->work, sizeof(gc_slot_range)) =
            (gc_slot_range){slots, slots + count};
}

/* Reverses the stack above `older_bytes`, so that those ranges are popped in push order. An array's
 * elements tend to lie in that order, which the hardware prefetcher can follow. */
GC_INLINE void gc_trace_keep_order(gc_mutator *self, size_t older_bytes) {
    gc_slot_range *stack = (gc_slot_range *)self->work.items;
    size_t low = older_bytes / sizeof *stack, high = self->work.used_bytes / sizeof *stack;
    while (low + 1 < high) {
        gc_slot_range first = stack[low];
        stack[low++] = stack[--high];
        stack[high] = first;
    }
}

/* This is a relaxed atomic, since another thread may be updating a slot remembered twice. */
GC_INLINE const gc_object *gc_trace_peek(const gc_ref *slot) {
    return __atomic_load_n(&slot->object, __ATOMIC_RELAXED);
}

GC_INLINE bool gc_trace_few_are_null(const gc_ref *slots) {
    uintptr_t any = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < GC_TRACE_FEW_SLOTS; i++)
        any |= (uintptr_t)gc_trace_peek(slots + i);
    return any == 0;
}

/* Moves the range's start past nulls, a few at a time. */
GC_INLINE void gc_trace_skip_nulls(gc_slot_range *range) {
    for (; range->end - range->next >= GC_TRACE_FEW_SLOTS && gc_trace_few_are_null(range->next);
         range->next += GC_TRACE_FEW_SLOTS)
        __builtin_prefetch((const void *)((uintptr_t)range->next + GC_TRACE_LOOK_AHEAD_BYTES));
}

/* Arrays are often sparse, or have room to grow. Drops the nulls at a slice's start and, if it also
 * ends in nulls, cuts it at the first gap and pushes what follows that. Scanning forwards, it
 * crosses a sparse array about as fast as memory can supply it. */
GC_INLINE gc_slot_range gc_trace_trim(gc_mutator *self, gc_slot_range slice) {
    gc_trace_skip_nulls(&slice);
    if (slice.end - slice.next < GC_TRACE_FEW_SLOTS ||
        !gc_trace_few_are_null(slice.end - GC_TRACE_FEW_SLOTS))
        return slice;
    gc_slot_range rest = slice;
    do
        rest.next += GC_TRACE_FEW_SLOTS;
    while (rest.end - rest.next >= GC_TRACE_FEW_SLOTS &&
           (gc_trace_peek(rest.next) || !gc_trace_few_are_null(rest.next)));
    slice.end = rest.next;
    gc_trace_skip_nulls(&rest);
    gc_trace_push(self, rest.next, (size_t)(rest.end - rest.next));
    return slice;
}

/* Prefetches the objects about to be visited, and the memory of a range that is popped soon. */
GC_INLINE void gc_trace_prefetch(gc_mutator *self, const gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const gc_object *object = gc_trace_peek(slots + i);
        if (object)
            __builtin_prefetch(object);
    }
    size_t depth = self->work.used_bytes / sizeof(gc_slot_range);
    if (depth < 2)
        return;
    uintptr_t soon = (uintptr_t)((const gc_slot_range *)self->work.items)[depth - 2].next;
#pragma GCC unroll 8
    for (size_t line = 0; line < GC_TRACE_PREFETCH_LINES; line++)
        __builtin_prefetch((const void *)(soon + line * GC_CACHE_LINE_BYTES));
}

/* Visits the top of the stack, and returns how many slots that was. */
GC_INLINE size_t gc_trace_step(gc_mutator *self, gc_visitor *visit, void *data, bool shared) {
    gc_slot_range range = *(gc_slot_range *)gc_buffer_pop(&self->work, sizeof range);
    size_t count = (size_t)(range.end - range.next);
    for (; count > GC_TRACE_SLICE_SLOTS; count /= 2)
        gc_trace_push(self, range.next + count / 2, count - count / 2);
    if (count > GC_TRACE_FEW_SLOTS) {
        range = gc_trace_trim(self, (gc_slot_range){range.next, range.next + count});
        count = (size_t)(range.end - range.next);
    }
    gc_trace_prefetch(self, range.next, count);
    size_t older_bytes = self->work.used_bytes;
    for (size_t i = 0; i < count; i++)
        visit(self, data, range.next + i, shared);
    if (count > GC_TRACE_FEW_SLOTS)
        gc_trace_keep_order(self, older_bytes);
    return count;
}

GC_INLINE void gc_trace_drain(gc_mutator *self, gc_visitor *visit, void *data, bool shared) {
    size_t since_offer = 0;
    while (self->work.used_bytes > 0) {
        since_offer += gc_trace_step(self, visit, data, shared);
        if (shared && since_offer >= GC_TRACE_SLOTS_PER_OFFER) {
            gc_pool_offer(self);
            since_offer = 0;
        }
    }
}

/* Pushes the roots that a mutator has beyond its handles. */
typedef void gc_root_source(gc_mutator *self, gc_mutator *owner);

/* Puts a mutator's roots, or else work of another thread, on the stack. Returns false if the stack
 * is still empty. `*turn` starts at 0. */
GC_INLINE bool gc_trace_find_work(gc_mutator *self, gc_root_source *more, unsigned *turn,
                                  bool shared) {
    gc_mutator *owner = gc_world_claim(self, turn);
    if (!owner)
        return self->work.used_bytes > 0 || (shared && gc_pool_take(self));
    gc_trace_push(self, owner->roots, owner->root_count);
    gc_trace_push(self, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    if (more)
        more(self, owner);
    return true;
}

GC_INLINE void gc_trace_as(gc_mutator *self, gc_visitor *visit, void *data, gc_root_source *more,
                           bool shared) {
    for (unsigned turn = 0; gc_trace_find_work(self, more, &turn, shared);)
        gc_trace_drain(self, visit, data, shared);
}

/* Call this as the body of a gc_task. A thread that traces alone uses no atomic operations. */
GC_INLINE void gc_trace(gc_mutator *self, gc_visitor *visit, void *data, gc_root_source *more,
                        bool shared) {
    if (shared)
        gc_trace_as(self, visit, data, more, true);
    else
        gc_trace_as(self, visit, data, more, false);
}
