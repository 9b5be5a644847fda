/* No work is ever lost by a thread leaving too early: whoever stocks the pool looks into it again
 * before leaving. So `wanted` and `stocked` are only hints on when to take the lock. */
#include "gc/mechanisms/work_pool.h"

#include "gc/core/os.h"

#include <string.h>

static size_t range_count(const gc_buffer *buffer) {
    return buffer->used_bytes / sizeof(gc_slot_range);
}

bool gc_pool_ask(gc_work_pool *pool) {
    if (atomic_load(&pool->stocked))
        return true;
    if (!atomic_load(&pool->wanted))
        atomic_store(&pool->wanted, true);
    return false;
}

void gc_pool_offer(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    gc_buffer *own = &self->work;
    if (range_count(own) < 2 || !atomic_load(&pool->wanted) || atomic_load(&pool->stocked))
        return;
    /* The bottom of the stack is nearest the roots, and so leads to the most work. */
    size_t bytes = range_count(own) / 2 * sizeof(gc_slot_range);
    pthread_mutex_lock(&pool->lock);
    memcpy(gc_buffer_push(self->heap, &pool->ranges, bytes), own->items, bytes);
    atomic_store(&pool->stocked, true);
    atomic_store(&pool->wanted, false);
    pthread_mutex_unlock(&pool->lock);
    own->used_bytes -= bytes;
    memmove(own->items, own->items + bytes, own->used_bytes);
}

bool gc_pool_take(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    for (unsigned turns = 0; atomic_load(&pool->stocked);) {
        /* Waiting for the lock would put a crowd of idle threads to sleep. */
        if (pthread_mutex_trylock(&pool->lock) != 0) {
            gc_os_spin(&turns);
            continue;
        }
        size_t bytes = (range_count(&pool->ranges) + 1) / 2 * sizeof(gc_slot_range);
        if (bytes > 0)
            memcpy(gc_buffer_push(self->heap, &self->work, bytes),
                   gc_buffer_pop(&pool->ranges, bytes), bytes);
        pool->steals += bytes > 0;
        atomic_store(&pool->stocked, pool->ranges.used_bytes > 0);
        pthread_mutex_unlock(&pool->lock);
        return bytes > 0;
    }
    return false;
}
