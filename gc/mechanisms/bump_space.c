#include "gc/mechanisms/bump_space.h"

/* Buffers are large enough that threads seldom contend for the space's top, and small enough that
 * those which are half used when the space fills waste about 1% of it. */
#define MIN_BUFFER_BYTES GC_KIB
#define MAX_BUFFER_BYTES (256 * GC_KIB)
enum {
    BUFFERS_PER_THREAD = 64,
    /* While over this fraction of a buffer is left, an object that doesn't fit goes outside it. */
    WASTE_FRACTION = 64,
};

char *gc_bump_space_take(gc_bump_space *space, size_t least_bytes, size_t *bytes) {
    size_t top = gc_bump_space_top(space);
    size_t taken;
    do {
        taken = gc_min(*bytes, space->size_bytes - top);
        if (taken < least_bytes)
            return NULL;
    } while (!atomic_compare_exchange_weak_explicit(&space->top_bytes, &top, top + taken,
                                                    memory_order_relaxed, memory_order_relaxed));
    *bytes = taken;
    return space->base + top;
}

gc_object *gc_bump_space_allocate(gc_bump_space *space, gc_mutator *self, size_t size) {
    gc_object *object = gc_take_from_buffer(self, size);
    if (object)
        return object;
    size_t bytes = space->size_bytes / self->heap->config.threads / BUFFERS_PER_THREAD;
    bytes =
        gc_round_up(gc_min(gc_max(bytes, MIN_BUFFER_BYTES), MAX_BUFFER_BYTES), GC_CACHE_LINE_BYTES);
    size_t left_bytes = (uintptr_t)self->buffer_end - (uintptr_t)self->cursor;
    bool beside = size > bytes || left_bytes > bytes / WASTE_FRACTION;
    if (beside)
        bytes = size;
    char *start = gc_bump_space_take(space, size, &bytes);
    if (!start)
        return NULL;
    if (beside) {
        self->granted_bytes += size;
        return (gc_object *)start;
    }
    gc_grant_buffer(self, start, bytes);
    return gc_take_from_buffer(self, size);
}
