/* A growing stack for work lists, mapped from the system so that it never calls malloc. */
#pragma once

#include "gc/heap.h"

typedef struct gc_buffer {
    char *items;
    size_t used_bytes, capacity_bytes;
} gc_buffer;

void gc_buffer_grow(const gc_heap *heap, gc_buffer *buffer, size_t more_bytes);
void gc_buffer_free(gc_buffer *buffer);
/* Appends all of `from`, and empties it. */
void gc_buffer_move(const gc_heap *heap, gc_buffer *into, gc_buffer *from);

GC_INLINE void *gc_buffer_push(const gc_heap *heap, gc_buffer *buffer, size_t bytes) {
    if (GC_UNLIKELY(buffer->used_bytes + bytes > buffer->capacity_bytes))
        gc_buffer_grow(heap, buffer, bytes);
    buffer->used_bytes += bytes;
    return buffer->items + buffer->used_bytes - bytes;
}

/* The result is valid until the next push. */
GC_INLINE void *gc_buffer_pop(gc_buffer *buffer, size_t bytes) {
    buffer->used_bytes -= bytes;
    return buffer->items + buffer->used_bytes;
}

GC_INLINE void gc_buffer_push_ref(const gc_heap *heap, gc_buffer *buffer, gc_ref ref) {
    *(gc_ref *)gc_buffer_push(heap, buffer, sizeof ref) = ref;
}

GC_INLINE gc_ref *gc_buffer_refs(const gc_buffer *buffer) {
    return (gc_ref *)buffer->items;
}

GC_INLINE size_t gc_buffer_ref_count(const gc_buffer *buffer) {
    return buffer->used_bytes / sizeof(gc_ref);
}
