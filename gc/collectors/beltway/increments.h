/* Beltway's heap: increments on belts, and the collection of one of them. */
#pragma once

#include "gc/mechanisms/copy.h"
#include "gc/mechanisms/extent_marks.h"
#include "gc/mechanisms/ranks.h"

enum { BELTWAY_MAX_BELTS = 8 };

/* Each block that joins a belt takes a ticket, and `increment_blocks` consecutive tickets make an
 * increment. A rank has the belt's number in its high half and the increment's in its low half. */
typedef struct belt {
    uint64_t number;
    size_t increment_blocks;
    _Atomic uint64_t tickets;
} belt;

typedef struct increment {
    uint64_t rank;
    size_t blocks;
    size_t small_bytes, large_bytes; /* only small objects are copied */
    size_t widest_bytes;             /* no small object is larger */
    gc_buffer remembered;            /* slots of later increments, with the ranks that they had */
} increment;

typedef struct block_contents {
    uint32_t bytes; /* of small objects; unused for the blocks of a large one */
    uint32_t widest_bytes;
} block_contents;

typedef struct beltway_mutator {
    gc_ranked_mutator ranked;
    gc_block_rover rover;
    /* These are the bump buffer's block, and the bytes that the thread allocated before it. */
    block_contents *allocating;
    uint64_t allocated_before_bytes;

    gc_hole copies;
    block_contents *copying;
    size_t widest_bytes, copied_bytes;
} beltway_mutator;

typedef struct increment_heap {
    gc_heap base;
    gc_block_space blocks;
    uint64_t *ranks; /* 0 for a free block */
    block_contents *contents;
    gc_extent_marks marks;
    gc_buffer increments; /* by rank */

    uint64_t condemned;
    belt *destination;
    uint64_t collected_increments, copied_bytes, remembered_slots;
} increment_heap;

void increments_init(increment_heap *heap);
void increments_resize(increment_heap *heap, size_t bytes);
void increments_destroy(increment_heap *heap);

/* Both return null if no block is free, or if a run would not leave `keep_free` blocks. */
gc_object *increments_allocate_small(increment_heap *heap, belt *onto, gc_mutator *mutator,
                                     size_t size);
gc_object *increments_allocate_large(increment_heap *heap, belt *onto, gc_mutator *self,
                                     size_t size, size_t keep_free);

/* Updates the list of increments. A pause calls this before any of the functions below. */
void increments_survey(increment_heap *heap);
/* Returns how many free blocks are sure to hold copies of this many bytes. */
size_t increments_blocks_to_copy(const increment_heap *heap, size_t bytes, size_t widest_bytes);
/* Collects the first increment, and puts its survivors on the back of a belt. */
void increments_collect_first(increment_heap *heap, gc_mutator *self, belt *destination);
/* Marks the whole heap, and forgets the remembered slots of the dead. Collecting every increment in
 * turn then leaves no garbage, whatever cycles it had across them. */
void increments_forget_the_dead(increment_heap *heap, gc_mutator *self);
/* After that marking, returns the live small-object bytes in an increment that predates it. */
size_t increments_marked_bytes(const increment_heap *heap, const increment *each);
/* After that marking, puts the first increment on the back of the last belt without copying it, and
 * frees only those of its blocks that hold nothing alive. */
void increments_keep_first(increment_heap *heap, gc_mutator *self, belt *destination);

uint64_t belt_open_rank(const belt *each);
/* Makes the next block that joins the belt start a new increment. */
void belt_close_increment(belt *each);

GC_INLINE size_t increment_count(const increment_heap *heap) {
    return heap->increments.used_bytes / sizeof(increment);
}

GC_INLINE increment *increment_at(const increment_heap *heap, size_t index) {
    return (increment *)heap->increments.items + index;
}

GC_INLINE bool increment_is_on(const increment *each, const belt *on) {
    return each->rank >> 32 == on->number;
}
