#include "gc/mechanisms/buffer.h"

#include "gc/core/failure.h"
#include "gc/core/os.h"

#include <string.h>

#define FIRST_CAPACITY_BYTES (64 * GC_KIB)

void gc_buffer_grow(const gc_heap *heap, gc_buffer *buffer, size_t more_bytes) {
    size_t capacity_bytes = gc_max(FIRST_CAPACITY_BYTES, 2 * (buffer->used_bytes + more_bytes));
    char *items = gc_os_map(capacity_bytes);
    if (!items)
        gc_fail(heap, GC_OUT_OF_MEMORY, "the system refused memory for a work list");
    if (buffer->items)
        memcpy(items, buffer->items, buffer->used_bytes);
    gc_os_unmap(buffer->items, buffer->capacity_bytes);
    buffer->items = items;
    buffer->capacity_bytes = capacity_bytes;
}

void gc_buffer_free(gc_buffer *buffer) {
    gc_os_unmap(buffer->items, buffer->capacity_bytes);
    *buffer = (gc_buffer){0};
}

void gc_buffer_move(const gc_heap *heap, gc_buffer *into, gc_buffer *from) {
    if (from->used_bytes > 0)
        memcpy(gc_buffer_push(heap, into, from->used_bytes), from->items, from->used_bytes);
    from->used_bytes = 0;
}
