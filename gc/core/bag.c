#include "gc/core/bag.h"

#include "gc/core/os.h"

#include <string.h>

#define MOST_COPIED_BYTES (256 * GC_KIB)

/* The acquire pairs with the release in unlock(). */
static bool try_lock(gc_lane *lane) {
    return !atomic_load_explicit(&lane->locked, memory_order_relaxed) &&
           !atomic_exchange_explicit(&lane->locked, true, memory_order_acquire);
}

static void unlock(gc_lane *lane) {
    atomic_store_explicit(&lane->locked, false, memory_order_release);
}

static gc_lane *lock_own_lane(gc_bag *bag, const gc_mutator *self) {
    gc_lane *lane = &bag->lanes[self->index % GC_LANES];
    for (unsigned turns = 0; !try_lock(lane);)
        gc_os_spin(&turns);
    if (lane->items.used_bytes == 0)
        atomic_fetch_or(&bag->stocked, gc_lane_bit(self));
    return lane;
}

void gc_bag_put(gc_bag *bag, const gc_mutator *self, const void *items, size_t bytes) {
    gc_lane *lane = lock_own_lane(bag, self);
    memcpy(gc_buffer_push(self->heap, &lane->items, bytes), items, bytes);
    unlock(lane);
}

/* Many items are not copied: the lane takes their buffer, and its own are added to that. */
static void move_all(gc_bag *bag, const gc_mutator *self, gc_buffer *items) {
    gc_lane *lane = lock_own_lane(bag, self);
    if (items->used_bytes > gc_max(lane->items.used_bytes, MOST_COPIED_BYTES)) {
        gc_buffer own = lane->items;
        lane->items = *items;
        *items = own;
    }
    gc_buffer_move(self->heap, &lane->items, items);
    unlock(lane);
}

/* Returns the first stocked lane from `first` on, going round. */
static unsigned nearest_lane(uint64_t stocked, unsigned first) {
    uint64_t above = stocked >> first << first;
    return (unsigned)__builtin_ctzll(above ? above : stocked);
}

size_t gc_bag_take(gc_bag *bag, const gc_mutator *self, gc_buffer *into, size_t item_bytes,
                   size_t most_items) {
    unsigned turns = 0, index = self->index % GC_LANES;
    for (uint64_t stocked; (stocked = atomic_load(&bag->stocked)); index = (index + 1) % GC_LANES) {
        index = nearest_lane(stocked, index);
        gc_lane *lane = &bag->lanes[index];
        if (!try_lock(lane)) {
            gc_os_spin(&turns);
            continue;
        }
        size_t count = gc_min((lane->items.used_bytes / item_bytes + 1) / 2, most_items);
        size_t bytes = count * item_bytes;
        if (bytes > 0) {
            memcpy(gc_buffer_push(self->heap, into, bytes), gc_buffer_pop(&lane->items, bytes),
                   bytes);
            lane->takes++;
            if (lane->items.used_bytes == 0)
                atomic_fetch_and(&bag->stocked, ~(UINT64_C(1) << index));
        }
        unlock(lane);
        if (bytes > 0)
            return bytes;
    }
    return 0;
}

uint64_t gc_bag_takes(const gc_bag *bag) {
    uint64_t takes = 0;
    for (size_t i = 0; i < GC_LANES; i++)
        takes += bag->lanes[i].takes;
    return takes;
}

void gc_bag_free(gc_bag *bag) {
    for (size_t i = 0; i < GC_LANES; i++)
        gc_buffer_free(&bag->lanes[i].items);
}

/* The count changes first. Another thread could otherwise finish the new items before they are
 * counted, and bring it to zero too soon. */
void gc_backlog_return(gc_backlog *backlog, const gc_mutator *self, gc_buffer *items,
                       size_t borrowed_bytes) {
    if (items->used_bytes != borrowed_bytes)
        atomic_fetch_add(&backlog->pending_bytes, items->used_bytes - borrowed_bytes);
    if (items->used_bytes > 0)
        move_all(&backlog->bag, self, items);
}
