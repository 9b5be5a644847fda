/* A space of equal blocks, taken singly for small objects and in runs for large ones.
 *
 * Single blocks come upwards from each thread's own share of the space, which is the share that it
 * touched first; runs come downwards from the top, so that the two seldom mix. */
#pragma once

#include "gc/collector.h"
#include "gc/mechanisms/bitmap.h"

#define GC_BLOCK_BYTES (32 * GC_KIB)
#define GC_BLOCK_WORDS (GC_BLOCK_BYTES / GC_WORD_BYTES)
#define GC_BLOCK_MARK_WORDS (GC_BLOCK_BYTES / GC_BITMAP_SPAN_BYTES)
#define GC_BLOCK_TABLE_BYTES (sizeof(uint8_t) + sizeof(uint32_t))
#define GC_BLOCK_SPACE_REGIONS 3
#define GC_NO_BLOCK SIZE_MAX
/* A larger object could waste over a quarter of a block, so it takes a run of blocks instead. */
#define GC_MAX_MEDIUM_BYTES (GC_BLOCK_BYTES / 4)
/* A full block holds at least this many bytes of objects. */
#define GC_LEAST_FILL_BYTES (GC_BLOCK_BYTES - GC_MAX_MEDIUM_BYTES)

/* The space's owner numbers its own block states from GC_BLOCK_OWNER_STATES. */
enum { GC_BLOCK_FREE, GC_BLOCK_RUN_TAIL, GC_BLOCK_YOUNG_LARGE, GC_BLOCK_OWNER_STATES };

typedef struct gc_block_space {
    char *base;
    size_t count;
    uint8_t *states;
    uint32_t *links;
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t free_count;
    _Atomic size_t run_rover; /* only a hint, so relaxed */
} gc_block_space;

/* This lock-free stack lists partly free blocks. Each is pushed at most once between two pauses, so
 * there is no ABA problem. A zeroed list is empty. Each has a cache line of its own. */
typedef struct gc_block_list {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint32_t head;
} gc_block_list;

/* A rover is one thread's search position. While free blocks are plentiful, it subtracts a batch
 * from the shared count at a time, and keeps the unused ones as credit. */
typedef struct gc_block_rover {
    size_t next, credit;
    size_t abundance; /* batches are taken only while this many spare blocks are free */
} gc_block_rover;

void gc_block_space_init(gc_block_space *space, gc_heap *heap, size_t max_count);
void gc_block_space_grow(gc_block_space *space, size_t count);

/* Returns how many free blocks let these rovers take `count` in all, despite unused credit. */
size_t gc_blocks_with_credit(size_t count, unsigned rovers);
/* Gives back the rover's credit and moves it to its owner's share. Call it in a pause. */
void gc_block_rover_reset(gc_block_space *space, gc_block_rover *rover, const gc_mutator *owner);
/* Takes the next free block, or returns GC_NO_BLOCK if that would not leave `keep_free`. */
size_t gc_block_take(gc_block_space *space, gc_block_rover *rover, size_t keep_free, uint8_t state);
/* Takes a run for `bytes` and returns its first block, or GC_NO_BLOCK. It leaves `keep_free`. */
size_t gc_block_take_run(gc_block_space *space, size_t bytes, size_t keep_free, uint8_t head_state);
void gc_block_free(gc_block_space *space, size_t first, size_t count);
/* These two split gc_block_free, to free many blocks at once. `end` is above all vacated ones. */
void gc_block_vacate(gc_block_space *space, size_t first, size_t count);
void gc_block_count_free(gc_block_space *space, size_t count, size_t end);
/* After a compaction: gives `state` to the blocks that these piles touch, and frees all others. */
void gc_block_space_refill(gc_block_space *space, const gc_region *piles, size_t count,
                           uint8_t state);
/* Reserves `count` free blocks without choosing them, if that leaves `keep_free`. */
bool gc_block_set_aside(gc_block_space *space, size_t count, size_t keep_free);

void gc_block_list_push(gc_block_space *space, gc_block_list *list, size_t block);
size_t gc_block_list_pop(gc_block_space *space, gc_block_list *list);

/* Relaxed order is enough: a state only says who owns a block. */
GC_INLINE uint8_t gc_block_state(const gc_block_space *space, size_t block) {
    return __atomic_load_n(&space->states[block], __ATOMIC_RELAXED);
}

/* Pairs with gc_block_vacate, after which the last owner has done with the block. */
GC_INLINE bool gc_block_change_state(gc_block_space *space, size_t block, uint8_t from,
                                     uint8_t to) {
    return gc_block_state(space, block) == from &&
           __atomic_compare_exchange_n(&space->states[block], &from, to, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

GC_INLINE char *gc_block_start(const gc_block_space *space, size_t block) {
    return space->base + block * GC_BLOCK_BYTES;
}

GC_INLINE size_t gc_block_offset(const gc_block_space *space, const void *address) {
    return (size_t)((const char *)address - space->base);
}

GC_INLINE size_t gc_blocks_for(size_t bytes) {
    return gc_round_up(bytes, GC_BLOCK_BYTES) / GC_BLOCK_BYTES;
}
