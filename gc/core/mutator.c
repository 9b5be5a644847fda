/* This file attaches and detaches mutators, and manages their bump buffers. */
#include "gc/collector.h"
#include "gc/core/world.h"

static gc_mutator *find_vacancy(gc_heap *heap) {
    for (unsigned i = 0; i < heap->config.threads; i++)
        if (!gc_mutator_at(heap, i)->attached)
            return gc_mutator_at(heap, i);
    gc_fail(heap, GC_OUT_OF_MEMORY, "more threads attached than the heap was created for");
}

/* A mutator record outlives its thread. The next thread inherits its buffers and remembered set. */
gc_mutator *gc_attach(gc_heap *heap) {
    pthread_mutex_lock(&heap->attach_lock);
    gc_mutator *mutator = find_vacancy(heap);
    mutator->attached = true;
    pthread_mutex_unlock(&heap->attach_lock);
    gc_world_enter(mutator);
    gc_world_arm(mutator);
    if (heap->config.collector->attach)
        heap->config.collector->attach(mutator);
    return mutator;
}

void gc_detach(gc_mutator *mutator) {
    gc_heap *heap = mutator->heap;
    while (mutator->root_count > 0)
        mutator->roots[--mutator->root_count] = GC_NULL;
    if (heap->config.collector->detach)
        heap->config.collector->detach(mutator);
    gc_world_leave(mutator);
    pthread_mutex_lock(&heap->attach_lock);
    mutator->attached = false;
    pthread_mutex_unlock(&heap->attach_lock);
}

void gc_block(gc_mutator *mutator) {
    gc_world_leave(mutator);
}

void gc_unblock(gc_mutator *mutator) {
    gc_world_enter(mutator);
    if (!mutator->heap->config.collector->outside)
        gc_world_arm(mutator);
}

static size_t buffer_bytes(const gc_mutator *mutator) {
    return (uintptr_t)mutator->buffer_end - (uintptr_t)mutator->cursor;
}

uint64_t gc_mutator_allocated_bytes(const gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    size_t elsewhere = collector->buffered_bytes ? collector->buffered_bytes(mutator) : 0;
    return mutator->granted_bytes - buffer_bytes(mutator) - elsewhere;
}

uint64_t gc_heap_allocated_bytes(const gc_heap *heap) {
    uint64_t bytes = 0;
    for (unsigned i = 0; i < heap->config.threads; i++)
        bytes += gc_mutator_allocated_bytes(gc_mutator_at(heap, i));
    return bytes;
}

void gc_retire_buffer(gc_mutator *mutator) {
    mutator->granted_bytes -= buffer_bytes(mutator);
    mutator->cursor = mutator->buffer_end = NULL;
}

void gc_grant_buffer(gc_mutator *mutator, char *start, size_t bytes) {
    if (start != mutator->buffer_end) {
        gc_retire_buffer(mutator);
        mutator->cursor = start;
    }
    mutator->buffer_end = start + bytes;
    mutator->granted_bytes += bytes;
}

gc_object *gc_take_from_buffer(gc_mutator *mutator, size_t size) {
    if (size > buffer_bytes(mutator))
        return NULL;
    mutator->cursor += size;
    return (gc_object *)(mutator->cursor - size);
}
