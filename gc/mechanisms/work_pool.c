/* No work is ever lost by a thread leaving too early: whoever stocks the pool looks into it again
 * before leaving. So `wanted` is only a hint. */
#include "gc/mechanisms/work_pool.h"

#include <string.h>

bool gc_pool_ask(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    if (atomic_load(&pool->bag.stocked))
        return true;
    if (!(atomic_load(&pool->wanted) & gc_lane_bit(self)))
        atomic_fetch_or(&pool->wanted, gc_lane_bit(self));
    return false;
}

void gc_pool_offer(gc_mutator *self) {
    gc_work_pool *pool = &self->heap->pool;
    gc_buffer *own = &self->work;
    size_t bytes = own->used_bytes / sizeof(gc_slot_range) / 2 * sizeof(gc_slot_range);
    uint64_t wanted = bytes > 0 ? atomic_load(&pool->wanted) : 0;
    if (!wanted || (atomic_load(&pool->bag.stocked) & gc_lane_bit(self)))
        return;
    /* One offer answers one request. */
    atomic_fetch_and(&pool->wanted, ~(wanted & -wanted));
    /* The bottom of the stack is nearest the roots, and so leads to the most work. */
    gc_bag_put(&pool->bag, self, own->items, bytes);
    own->used_bytes -= bytes;
    memmove(own->items, own->items + bytes, own->used_bytes);
}

bool gc_pool_take(gc_mutator *self) {
    return gc_bag_take(&self->heap->pool.bag, self, &self->work, sizeof(gc_slot_range), SIZE_MAX);
}
