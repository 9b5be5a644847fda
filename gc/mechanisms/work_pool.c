/* No work is ever lost by a thread leaving too early: whoever stocks the pool looks into it again
 * before leaving. So `busy`, `idle` and `stocked` are only hints on when to wait. */
#include "gc/collector.h"
#include "gc/core/os.h"

#include <string.h>

static size_t range_count(const gc_buffer *buffer) {
    return buffer->used_bytes / sizeof(gc_slot_range);
}

void gc_pool_join(gc_mutator *self) {
    atomic_fetch_add(&self->heap->pool.busy, 1);
}

void gc_pool_offer(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    gc_buffer *own = &self->work;
    if (range_count(own) < 2 || atomic_load(&pool->idle) == 0 || atomic_load(&pool->stocked))
        return;
    /* The bottom of the stack is nearest the roots, and so leads to the most work. */
    size_t bytes = range_count(own) / 2 * sizeof(gc_slot_range);
    pthread_mutex_lock(&pool->lock);
    memcpy(gc_buffer_push(self->heap, &pool->ranges, bytes), own->items, bytes);
    atomic_store(&pool->stocked, true);
    pthread_mutex_unlock(&pool->lock);
    own->used_bytes -= bytes;
    memmove(own->items, own->items + bytes, own->used_bytes);
}

static bool take(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    if (!atomic_load(&pool->stocked))
        return false;
    pthread_mutex_lock(&pool->lock);
    size_t bytes = (range_count(&pool->ranges) + 1) / 2 * sizeof(gc_slot_range);
    if (bytes > 0)
        memcpy(gc_buffer_push(self->heap, &self->work, bytes), gc_buffer_pop(&pool->ranges, bytes),
               bytes);
    atomic_store(&pool->stocked, pool->ranges.used_bytes > 0);
    pthread_mutex_unlock(&pool->lock);
    return bytes > 0;
}

bool gc_pool_refill(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    while (!take(self)) {
        if (atomic_fetch_sub(&pool->busy, 1) == 1)
            return false;
        atomic_fetch_add(&pool->idle, 1);
        for (unsigned turns = 0; !atomic_load(&pool->stocked) && atomic_load(&pool->busy) > 0;)
            gc_os_spin(&turns);
        atomic_fetch_sub(&pool->idle, 1);
        if (!atomic_load(&pool->stocked))
            return false;
        gc_pool_join(self);
    }
    return true;
}
