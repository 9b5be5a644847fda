/* The mature space: Immix's blocks, whose holes are filled by bump allocation. It keeps a bit for
 * each word where Immix has a mark for each line, since counting frees objects one at a time, and
 * few whole lines would come free.
 *
 * A second bitmap has each word's colour. Outside a trace every word is black, and a trace begins
 * by exchanging the meaning of the colours. What is allocated or freed during one is painted black.
 * So a reference to a white word is to an object that is older than the trace, and still there. */
#pragma once

#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/compactor.h"
#include "gc/mechanisms/copy.h"

/* Each class of sizes has blocks of its own while there is room, so that holes suit the objects
 * that come to fill them. The last class is of objects that are too large for the nursery. */
enum { RC_SMALL, RC_MEDIUM, RC_BULKY, RC_COPIED_CLASSES, RC_LARGE = RC_COPIED_CLASSES, RC_CLASSES };
#define RC_MAX_SMALL_BYTES ((size_t)128)
#define RC_MAX_MEDIUM_BYTES GC_KIB

/* A block's fill is its bytes in use, and these flags. */
#define RC_TAKEN (UINT32_C(1) << 31)   /* by an allocator, or for evacuation: it is not freed */
#define RC_SPANNED (UINT32_C(1) << 30) /* an object may cross one of its ends */
#define RC_FILL_BYTES (RC_SPANNED - 1)

typedef struct rc_space {
    gc_block_space blocks;
    const gc_heap *heap;
    uint32_t *fills;
    uint64_t *used, *colours;
    uint8_t *batches; /* of each block: the batch that it is to be evacuated in, or 0 */
    gc_compactor compactor;
    /* While there are batches, a remembered slot's bit is set until its object is freed. */
    uint64_t *remembered;
    bool shared;                     /* by several threads outside pauses */
    size_t most_quickly_freed_bytes; /* 0 if freed memory is to be poisoned */

    /* These change only in pauses. */
    uint64_t black; /* a word of black bits */
    bool has_white, has_batches;
    size_t ample_blocks;     /* while more are free, only large holes are worth filling */
    size_t usual_hole_bytes; /* the mean of the free bytes in the blocks that are in use */

    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t lowest_freed; /* only a hint, so relaxed */
} rc_space;

/* One thread's place among the blocks of one class. */
typedef struct rc_place {
    char *cursor, *limit;
    char *unrecorded; /* the objects from here up to the cursor are not yet in the bitmaps */
    size_t next_block;
} rc_place;

typedef struct rc_allocator {
    rc_place places[RC_CLASSES];
    gc_block_rover rover;
    size_t copied_bytes; /* recorded for the first classes, since its owner last zeroed this */
} rc_allocator;

void rc_space_init(rc_space *space, gc_heap *heap, size_t max_bytes);
/* No trace may be under way. */
void rc_space_resize(rc_space *space, size_t bytes);

/* Gives up the allocator's blocks, and moves it to its owner's share. Call it in a pause. */
void rc_allocator_reset(rc_allocator *allocator, rc_space *space, const gc_mutator *owner);
/* Makes the allocator take the free blocks that were freed last, which may still be in a cache. */
void rc_allocator_prefer_warm(rc_allocator *allocator, rc_space *space, const gc_mutator *owner);
/* Enters what was copied into the bitmaps. Call it before the pause frees or ends. */
void rc_allocator_record(rc_allocator *allocator, rc_space *space);

/* Finds the place a hole for `size`. Returns false if that would not leave `keep_free` blocks. */
bool rc_space_refill(rc_space *space, rc_allocator *allocator, rc_place *place, size_t size,
                     size_t keep_free);
/* Allocates an object that is too large for the nursery. Other threads may be running. */
gc_object *rc_space_allocate_large(rc_space *space, rc_allocator *allocator, size_t size,
                                   size_t keep_free);

/* In a pause: returns a place with room at its cursor. The caller must have kept blocks free. */
GC_INLINE rc_place *rc_space_place_for(rc_space *space, rc_allocator *allocator, size_t size) {
    rc_place *place =
        &allocator->places[(size > RC_MAX_SMALL_BYTES) + (size > RC_MAX_MEDIUM_BYTES)];
    if (GC_UNLIKELY((uintptr_t)place->cursor + size > (uintptr_t)place->limit))
        rc_space_refill(space, allocator, place, size, 0);
    return place;
}

/* Neighbours tend to die together, so a freer gathers what it frees in one block. It starts zeroed.
 */
typedef struct rc_freer {
    size_t block, block_bytes, freed_bytes;
    uint64_t touched; /* a bit for each of the masks that may be in use */
    uint64_t masks[GC_BLOCK_MARK_WORDS + 1];
} rc_freer;

void rc_free_slowly(rc_space *space, rc_freer *freer, gc_object *object, size_t size);
/* Call this before the freer is dropped, or its freed_bytes are read. */
void rc_freer_flush(rc_space *space, rc_freer *freer);

GC_INLINE size_t rc_bit_of(const rc_space *space, const void *address) {
    return gc_block_offset(&space->blocks, address) / GC_WORD_BYTES;
}

GC_INLINE size_t rc_block_of(const rc_space *space, const void *address) {
    return gc_block_offset(&space->blocks, address) / GC_BLOCK_BYTES;
}

/* Frees up to GC_BITS_PER_WORD words, from this offset in the freer's block. */
GC_INLINE void rc_freer_gather(rc_freer *freer, size_t offset, size_t size) {
    size_t word = offset / GC_BITMAP_SPAN_BYTES, shift = offset / GC_WORD_BYTES % GC_BITS_PER_WORD;
    uint64_t bits = gc_bitmap_mask(0, size / GC_WORD_BYTES);
    freer->masks[word] |= bits << shift;
    freer->masks[word + 1] |= bits >> 1 >> (GC_BITS_PER_WORD - 1 - shift);
    freer->touched |= UINT64_C(3) << word;
    freer->block_bytes += size;
}

GC_INLINE void rc_free(rc_space *space, rc_freer *freer, gc_object *object, size_t size) {
    size_t offset = gc_block_offset(&space->blocks, object) - freer->block * GC_BLOCK_BYTES;
    if (size <= space->most_quickly_freed_bytes && offset <= GC_BLOCK_BYTES - size)
        rc_freer_gather(freer, offset, size);
    else
        rc_free_slowly(space, freer, object, size);
}

/* Relaxed order is enough for colours, since pauses publish every object that can be white. A
 * marker must see a new large object as black, so occupy() paints it before an acquire and release.
 */
GC_INLINE bool rc_is_white(const rc_space *space, const gc_object *object) {
    size_t bit = rc_bit_of(space, object);
    uint64_t colours = __atomic_load_n(&space->colours[bit / GC_BITS_PER_WORD], __ATOMIC_RELAXED);
    return (colours ^ space->black) >> bit % GC_BITS_PER_WORD & 1;
}

/* Paints the masked words black, and returns whether all were white. A painter that is not `shared`
 * is the word's only writer, but other threads of a pause may be reading its neighbours' colours.
 */
GC_INLINE bool rc_blacken_word(const rc_space *space, size_t word, uint64_t mask, bool shared) {
    uint64_t *colours = &space->colours[word];
    if (!shared) {
        uint64_t seen = __atomic_load_n(colours, __ATOMIC_RELAXED);
        uint64_t white = (seen ^ space->black) & mask;
        __atomic_store_n(colours, seen ^ white, __ATOMIC_RELAXED);
        return white == mask;
    }
    return space->black ? !(__atomic_fetch_or(colours, mask, __ATOMIC_RELAXED) & mask)
                        : !(~__atomic_fetch_and(colours, ~mask, __ATOMIC_RELAXED) & mask);
}

/* Frees the white words of these blocks, makes all black, and returns the bytes freed. */
size_t rc_space_sweep(rc_space *space, size_t first_block, size_t end_block);
/* Gives up a taken block. */
void rc_space_release_block(rc_space *space, size_t block);
/* Slides all that is reachable together, and returns its size. No block may be taken. */
size_t rc_space_compact(rc_space *space, gc_mutator *self);
