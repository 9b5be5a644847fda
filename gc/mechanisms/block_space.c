/* A thread subtracts what it needs from `free_count` before it searches, so one that wants a single
 * block is sure to find it, without a lock. */
#include "gc/mechanisms/block_space.h"

#include <string.h>

enum { BATCH_BLOCKS = 16, BATCHES_IN_ABUNDANCE = 8 };

void gc_block_space_init(gc_block_space *space, gc_heap *heap, size_t max_count) {
    space->base = gc_heap_carve(heap, max_count * GC_BLOCK_BYTES);
    space->states = gc_heap_carve(heap, max_count * sizeof *space->states);
    space->links = gc_heap_carve(heap, max_count * sizeof *space->links);
}

void gc_block_space_grow(gc_block_space *space, size_t count) {
    space->free_count += count - space->count;
    space->count = count;
    space->run_rover = count;
}

void gc_block_rover_reset(gc_block_space *space, gc_block_rover *rover, const gc_mutator *owner) {
    size_t threads = owner->heap->config.threads, rovers = gc_mutator_records(owner->heap);
    space->free_count += rover->credit;
    *rover = (gc_block_rover){.next = space->count * (owner->index % threads) / threads,
                              .abundance = rovers * BATCH_BLOCKS * BATCHES_IN_ABUNDANCE};
}

size_t gc_blocks_with_credit(size_t count, unsigned rovers) {
    size_t most_credit = (size_t)rovers * BATCH_BLOCKS;
    return count + most_credit > most_credit * BATCHES_IN_ABUNDANCE ? count + most_credit : count;
}

bool gc_block_set_aside(gc_block_space *space, size_t count, size_t keep_free) {
    size_t free_count = atomic_load(&space->free_count);
    do {
        if (free_count < count + keep_free)
            return false;
    } while (!atomic_compare_exchange_weak(&space->free_count, &free_count, free_count - count));
    return true;
}

size_t gc_block_take(gc_block_space *space, gc_block_rover *rover, size_t keep_free,
                     uint8_t state) {
    if (rover->credit > 0)
        rover->credit--;
    else if (gc_block_set_aside(space, BATCH_BLOCKS, keep_free + rover->abundance))
        rover->credit = BATCH_BLOCKS - 1;
    else if (!gc_block_set_aside(space, 1, keep_free))
        return GC_NO_BLOCK;
    for (size_t block = rover->next;; block++) {
        if (block >= space->count)
            block = 0;
        if (gc_block_change_state(space, block, GC_BLOCK_FREE, state)) {
            rover->next = block + 1;
            return block;
        }
    }
}

/* Claiming fails if another thread takes one of the blocks meanwhile. */
static bool claim_run(gc_block_space *space, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!gc_block_change_state(space, first + i, GC_BLOCK_FREE, GC_BLOCK_RUN_TAIL)) {
            while (i-- > 0)
                gc_block_change_state(space, first + i, GC_BLOCK_RUN_TAIL, GC_BLOCK_FREE);
            return false;
        }
    }
    return true;
}

static size_t claim_run_below(gc_block_space *space, size_t end, size_t count) {
    size_t length = 0;
    for (size_t block = end; block-- > 0;) {
        length = gc_block_state(space, block) == GC_BLOCK_FREE ? length + 1 : 0;
        if (length == count) {
            if (claim_run(space, block, count))
                return block;
            length = 0;
        }
    }
    return GC_NO_BLOCK;
}

size_t gc_block_take_run(gc_block_space *space, size_t bytes, size_t keep_free,
                         uint8_t head_state) {
    size_t count = gc_blocks_for(bytes);
    if (!gc_block_set_aside(space, count, keep_free))
        return GC_NO_BLOCK;
    size_t rover = atomic_load_explicit(&space->run_rover, memory_order_relaxed);
    size_t first = claim_run_below(space, rover, count);
    if (first == GC_NO_BLOCK)
        first = claim_run_below(space, space->count, count);
    if (first == GC_NO_BLOCK) {
        atomic_fetch_add(&space->free_count, count);
        return GC_NO_BLOCK;
    }
    atomic_store_explicit(&space->run_rover, first, memory_order_relaxed);
    gc_block_change_state(space, first, GC_BLOCK_RUN_TAIL, head_state);
    return first;
}

void gc_block_vacate(gc_block_space *space, size_t first, size_t count) {
    for (size_t block = first; block < first + count; block++)
        __atomic_store_n(&space->states[block], GC_BLOCK_FREE, __ATOMIC_RELEASE);
}

void gc_block_count_free(gc_block_space *space, size_t count, size_t end) {
    atomic_fetch_add(&space->free_count, count);
    if (end > atomic_load_explicit(&space->run_rover, memory_order_relaxed))
        atomic_store_explicit(&space->run_rover, end, memory_order_relaxed);
}

void gc_block_free(gc_block_space *space, size_t first, size_t count) {
    gc_block_vacate(space, first, count);
    gc_block_count_free(space, count, first + count);
}

void gc_block_space_refill(gc_block_space *space, const gc_region *piles, size_t count,
                           uint8_t state) {
    memset(space->states, GC_BLOCK_FREE, space->count);
    space->free_count = space->run_rover = space->count;
    for (const gc_region *pile = piles; pile < piles + count; pile++) {
        memset(space->states + gc_block_offset(space, pile->base) / GC_BLOCK_BYTES, state,
               gc_blocks_for(pile->bytes));
        space->free_count -= gc_blocks_for(pile->bytes);
    }
}

/* Links hold a block's number plus one. */
void gc_block_list_push(gc_block_space *space, gc_block_list *list, size_t block) {
    uint32_t head = atomic_load(&list->head);
    do
        space->links[block] = head;
    while (!atomic_compare_exchange_weak(&list->head, &head, (uint32_t)block + 1));
}

size_t gc_block_list_pop(gc_block_space *space, gc_block_list *list) {
    uint32_t head = atomic_load(&list->head);
    do {
        if (head == 0)
            return GC_NO_BLOCK;
    } while (!atomic_compare_exchange_weak(&list->head, &head, space->links[head - 1]));
    return head - 1;
}
