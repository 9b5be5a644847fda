/* Outside pauses, threads free objects while mutators allocate large ones. A freer clears a word's
 * bits with release order, and an allocator sets them with acquire order, before it writes there.
 */
#include "gc/collectors/rc_immix/space.h"

#include <string.h>

enum {
    /* An allocator compares this many blocks at a time, and looks through this many such windows.
     */
    WINDOW_BLOCKS = 128,
    MOST_WINDOWS = 8,
    /* It takes a free block once this many others have had no hole large enough. */
    MOST_TRIES = 6,
    PREFETCH_BYTES = 256,
    LARGE_STATE = GC_BLOCK_OWNER_STATES + RC_LARGE,
};
/* A block with this much room is always worth filling, and one with less than the second never. */
#define ROOMY_BYTES (GC_BLOCK_BYTES / 2)
#define LEAST_ROOM_BYTES (GC_BLOCK_BYTES / 16)

static size_t blocks_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes =
        GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES + 2 * GC_BLOCK_MARK_WORDS * sizeof(uint64_t) + 1 +
        GC_BLOCK_BYTES / GC_COMPACTOR_UNIT_BYTES * GC_COMPACTOR_TABLE_BYTES_PER_UNIT;
    return gc_heap_units(heap, bytes, unit_bytes,
                         GC_BLOCK_SPACE_REGIONS + GC_COMPACTOR_REGIONS + 3);
}

void rc_space_init(rc_space *space, gc_heap *heap, size_t max_bytes) {
    size_t count = blocks_in(heap, max_bytes);
    gc_block_space_init(&space->blocks, heap, count);
    gc_compactor_init(&space->compactor, heap, space->blocks.base, count * GC_BLOCK_BYTES);
    space->heap = heap;
    space->fills = space->blocks.links; /* no block is ever in a list */
    space->remembered = space->compactor.marks.bits;
    space->used = gc_heap_carve(heap, count * GC_BLOCK_MARK_WORDS * sizeof *space->used);
    space->colours = gc_heap_carve(heap, count * GC_BLOCK_MARK_WORDS * sizeof *space->colours);
    space->batches = gc_heap_carve(heap, count);
    space->most_quickly_freed_bytes = heap->config.verify ? 0 : GC_BITMAP_SPAN_BYTES;
    space->shared = gc_mutator_records(heap) > 1;
}

void rc_space_resize(rc_space *space, size_t bytes) {
    size_t old_count = space->blocks.count, count = blocks_in(space->heap, bytes);
    if (space->black)
        memset(space->colours + old_count * GC_BLOCK_MARK_WORDS, 0xff,
               (count - old_count) * GC_BLOCK_MARK_WORDS * sizeof *space->colours);
    gc_block_space_grow(&space->blocks, count);
}

/* Freeing */

/* The order of the change pairs with that of the others, so the thread that frees the block comes
 * after all that have used it. */
static void drain_block(rc_space *space, size_t block, uint32_t amount) {
    uint32_t *fill = &space->fills[block];
    uint32_t left =
        space->shared ? __atomic_sub_fetch(fill, amount, __ATOMIC_ACQ_REL) : (*fill -= amount);
    if (left & ~RC_SPANNED)
        return;
    __atomic_store_n(fill, 0, __ATOMIC_RELAXED);
    gc_block_free(&space->blocks, block, 1);
    if (block < atomic_load_explicit(&space->lowest_freed, memory_order_relaxed))
        atomic_store_explicit(&space->lowest_freed, block, memory_order_relaxed);
}

void rc_space_release_block(rc_space *space, size_t block) {
    drain_block(space, block, RC_TAKEN);
}

GC_INLINE void clear_bits(uint64_t *word, uint64_t mask, bool shared) {
    if (shared && ~mask)
        __atomic_fetch_and(word, ~mask, __ATOMIC_RELEASE);
    else
        __atomic_store_n(word, __atomic_load_n(word, __ATOMIC_RELAXED) & ~mask, __ATOMIC_RELEASE);
}

GC_INLINE void free_words(rc_space *space, size_t word, uint64_t mask) {
    if (GC_UNLIKELY(space->has_white))
        rc_blacken_word(space, word, mask, space->shared);
    if (GC_UNLIKELY(space->has_batches))
        clear_bits(&space->remembered[word], mask, space->shared);
    clear_bits(&space->used[word], mask, space->shared);
}

void rc_freer_flush(rc_space *space, rc_freer *freer) {
    if (freer->block_bytes == 0)
        return;
    for (; freer->touched; freer->touched &= freer->touched - 1) {
        size_t i = (size_t)__builtin_ctzll(freer->touched);
        if (freer->masks[i])
            free_words(space, freer->block * GC_BLOCK_MARK_WORDS + i, freer->masks[i]);
        freer->masks[i] = 0;
    }
    drain_block(space, freer->block, (uint32_t)freer->block_bytes);
    freer->freed_bytes += freer->block_bytes;
    freer->block_bytes = 0;
}

void rc_free_slowly(rc_space *space, rc_freer *freer, gc_object *object, size_t size) {
    if (space->heap->config.verify)
        gc_poison(space->heap, object, size);
    /* A run's last block takes no more objects once the run is gone, or it would split the room. */
    if (size > GC_BLOCK_BYTES)
        gc_block_change_state(&space->blocks, rc_block_of(space, (char *)object + size - 1),
                              LARGE_STATE, GC_BLOCK_RUN_TAIL);
    for (size_t at = gc_block_offset(&space->blocks, object), end = at + size; at < end;) {
        if (at / GC_BLOCK_BYTES != freer->block) {
            rc_freer_flush(space, freer);
            freer->block = at / GC_BLOCK_BYTES;
        }
        size_t next = gc_min(end, gc_round_up(at + 1, GC_BITMAP_SPAN_BYTES));
        rc_freer_gather(freer, at % GC_BLOCK_BYTES, next - at);
        at = next;
    }
}

static void poison_words(const rc_space *space, size_t word, uint64_t mask) {
    for (; mask; mask &= mask - 1) {
        size_t bit = word * GC_BITS_PER_WORD + (size_t)__builtin_ctzll(mask);
        gc_poison(space->heap, space->blocks.base + bit * GC_WORD_BYTES, GC_WORD_BYTES);
    }
}

/* `used` is read first. An allocator paints before it sets that, so its words are never white. */
size_t rc_space_sweep(rc_space *space, size_t first_block, size_t end_block) {
    size_t freed_bytes = 0;
    for (size_t block = first_block; block < end_block; block++) {
        size_t dead_words = 0;
        for (size_t i = 0, word = block * GC_BLOCK_MARK_WORDS; i < GC_BLOCK_MARK_WORDS;
             i++, word++) {
            uint64_t dead = __atomic_load_n(&space->used[word], __ATOMIC_ACQUIRE);
            dead &= __atomic_load_n(&space->colours[word], __ATOMIC_RELAXED) ^ space->black;
            __atomic_store_n(&space->colours[word], space->black, __ATOMIC_RELAXED);
            if (!dead)
                continue;
            if (space->heap->config.verify)
                poison_words(space, word, dead);
            if (space->has_batches)
                clear_bits(&space->remembered[word], dead, space->shared);
            clear_bits(&space->used[word], dead, space->shared);
            dead_words += gc_bit_count(dead);
        }
        if (dead_words > 0)
            drain_block(space, block, (uint32_t)(dead_words * GC_WORD_BYTES));
        freed_bytes += dead_words * GC_WORD_BYTES;
    }
    return freed_bytes;
}

/* Allocation */

/* The words must lie in one block. */
GC_INLINE void occupy(rc_space *space, size_t bit, size_t end, bool shared) {
    uint32_t *fill = &space->fills[bit / GC_BLOCK_WORDS];
    uint32_t bytes = (uint32_t)((end - bit) * GC_WORD_BYTES);
    while (bit < end) {
        size_t word = bit / GC_BITS_PER_WORD, next = gc_min(end, (word + 1) * GC_BITS_PER_WORD);
        uint64_t mask = gc_bitmap_mask(bit, next);
        if (GC_UNLIKELY(space->has_white))
            rc_blacken_word(space, word, mask, shared);
        if (shared)
            __atomic_fetch_or(&space->used[word], mask, __ATOMIC_ACQ_REL);
        else
            space->used[word] |= mask;
        bit = next;
    }
    /* Other allocators read the fill, even in a pause. */
    if (shared)
        __atomic_fetch_add(fill, bytes, __ATOMIC_ACQ_REL);
    else
        __atomic_store_n(fill, __atomic_load_n(fill, __ATOMIC_RELAXED) + bytes, __ATOMIC_RELAXED);
}

GC_INLINE size_t record(rc_space *space, rc_place *place, bool shared) {
    size_t bytes = (uintptr_t)place->cursor - (uintptr_t)place->unrecorded;
    if (bytes == 0)
        return 0;
    occupy(space, rc_bit_of(space, place->unrecorded), rc_bit_of(space, place->cursor), shared);
    place->unrecorded = place->cursor;
    return bytes;
}

void rc_allocator_record(rc_allocator *allocator, rc_space *space) {
    for (size_t i = 0; i < RC_COPIED_CLASSES; i++)
        allocator->copied_bytes += record(space, &allocator->places[i], false);
}

static void leave_block(rc_space *space, rc_place *place) {
    if (place->limit)
        rc_space_release_block(space, rc_block_of(space, place->limit - 1));
    place->cursor = place->limit = place->unrecorded = NULL;
}

static size_t share_start(const rc_space *space, const gc_mutator *owner) {
    return space->blocks.count * owner->index / owner->heap->config.threads;
}

void rc_allocator_reset(rc_allocator *allocator, rc_space *space, const gc_mutator *owner) {
    for (size_t i = 0; i < RC_CLASSES; i++) {
        leave_block(space, &allocator->places[i]);
        allocator->places[i].next_block = share_start(space, owner);
    }
    /* No blocks are taken on credit, so that the count of free ones stays exact. */
    allocator->rover = (gc_block_rover){.next = share_start(space, owner), .abundance = UINT32_MAX};
}

void rc_allocator_prefer_warm(rc_allocator *allocator, rc_space *space, const gc_mutator *owner) {
    size_t block = atomic_load_explicit(&space->lowest_freed, memory_order_relaxed);
    if (block >= share_start(space, owner) && block < allocator->rover.next)
        allocator->rover.next = block;
}

/* Looks for a hole from `bit` up to `end`, which ends a block. */
GC_INLINE bool open_hole(const rc_space *space, rc_place *place, size_t bit, size_t end,
                         size_t size) {
    while ((bit = gc_bitmap_next_clear(space->used, bit, end)) < end) {
        size_t after = gc_bitmap_next(space->used, bit, end);
        if ((after - bit) * GC_WORD_BYTES >= size) {
            place->cursor = place->unrecorded = space->blocks.base + bit * GC_WORD_BYTES;
            place->limit = space->blocks.base + after * GC_WORD_BYTES;
            /* No hardware prefetcher can guess where the next hole is. */
            const char *next =
                space->blocks.base + gc_bitmap_next_clear(space->used, after, end) * GC_WORD_BYTES;
            for (size_t at = 0; at < PREFETCH_BYTES; at += GC_CACHE_LINE_BYTES)
                __builtin_prefetch(next + at, 1);
            return true;
        }
        bit = after;
    }
    return false;
}

/* Returns the free bytes of a block that is in use and not taken, and otherwise 0. */
GC_INLINE size_t room_in(uint32_t fill) {
    return fill & RC_TAKEN || !(fill & RC_FILL_BYTES) ? 0 : GC_BLOCK_BYTES - (fill & RC_FILL_BYTES);
}

/* Returns the window's first roomy block of this state. Failing that, it returns the roomiest block
 * that has `least_bytes`, which may be of another copied class. The search then goes on behind the
 * block or the window. */
static size_t search_window(const rc_space *space, rc_place *place, uint8_t state,
                            size_t least_bytes) {
    size_t first = place->next_block < space->blocks.count ? place->next_block : 0;
    size_t best = GC_NO_BLOCK, end = gc_min(first + WINDOW_BLOCKS, space->blocks.count);
    for (size_t block = first; block < end; block++) {
        size_t room = room_in(__atomic_load_n(&space->fills[block], __ATOMIC_RELAXED));
        uint8_t found = gc_block_state(&space->blocks, block);
        bool is_own = found == state;
        if (is_own && room >= gc_min(ROOMY_BYTES, least_bytes + least_bytes / 4)) {
            place->next_block = block + 1;
            return block;
        }
        if (room >= least_bytes &&
            (is_own || (found >= GC_BLOCK_OWNER_STATES && found != LARGE_STATE))) {
            best = block;
            least_bytes = room + 1;
        }
    }
    place->next_block = end;
    return best;
}

static bool take_used_block(rc_space *space, size_t block, uint8_t state) {
    uint32_t fill = __atomic_load_n(&space->fills[block], __ATOMIC_RELAXED);
    if (!room_in(fill) || !__atomic_compare_exchange_n(&space->fills[block], &fill, fill | RC_TAKEN,
                                                       false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        return false;
    __atomic_store_n(&space->blocks.states[block], state, __ATOMIC_RELAXED);
    return true;
}

static bool open_used_block(rc_space *space, rc_place *place, uint8_t state, size_t size) {
    bool is_ample = atomic_load(&space->blocks.free_count) > space->ample_blocks;
    size_t least_bytes =
        is_ample ? GC_BLOCK_BYTES : gc_max(gc_max(space->usual_hole_bytes, LEAST_ROOM_BYTES), size);
    for (unsigned windows = is_ample ? 1 : MOST_WINDOWS, tries = MOST_TRIES; windows && tries;) {
        size_t block = search_window(space, place, state, least_bytes);
        if (block == GC_NO_BLOCK) {
            windows--;
            continue;
        }
        tries--;
        uint8_t old_state = gc_block_state(&space->blocks, block);
        if (!take_used_block(space, block, state))
            continue;
        if (open_hole(space, place, block * GC_BLOCK_WORDS, (block + 1) * GC_BLOCK_WORDS, size))
            return true;
        if (old_state != GC_BLOCK_FREE)
            __atomic_store_n(&space->blocks.states[block], old_state, __ATOMIC_RELAXED);
        rc_space_release_block(space, block);
    }
    return false;
}

bool rc_space_refill(rc_space *space, rc_allocator *allocator, rc_place *place, size_t size,
                     size_t keep_free) {
    allocator->copied_bytes += record(space, place, false);
    if (place->limit) {
        size_t bit = rc_bit_of(space, place->limit);
        if (open_hole(space, place, bit, gc_round_up(bit, GC_BLOCK_WORDS), size))
            return true;
    }
    leave_block(space, place);
    uint8_t state = (uint8_t)(GC_BLOCK_OWNER_STATES + (place - allocator->places));
    if (open_used_block(space, place, state, size))
        return true;
    size_t block = gc_block_take(&space->blocks, &allocator->rover, keep_free, state);
    if (block == GC_NO_BLOCK)
        return false;
    __atomic_store_n(&space->fills[block], RC_TAKEN, __ATOMIC_RELAXED);
    place->cursor = place->unrecorded = gc_block_start(&space->blocks, block);
    place->limit = place->cursor + GC_BLOCK_BYTES;
    return true;
}

/* The rest of the last block is a hole like any other. */
static void occupy_range(rc_space *space, const char *start, size_t bytes, bool shared) {
    for (size_t bit = rc_bit_of(space, start), end = bit + bytes / GC_WORD_BYTES; bit < end;
         bit += GC_BLOCK_WORDS) {
        __atomic_store_n(&space->fills[bit / GC_BLOCK_WORDS], RC_SPANNED, __ATOMIC_RELAXED);
        occupy(space, bit, gc_min(end, bit + GC_BLOCK_WORDS), shared);
    }
}

gc_object *rc_space_allocate_large(rc_space *space, rc_allocator *allocator, size_t size,
                                   size_t keep_free) {
    if (size > GC_BLOCK_BYTES) {
        size_t block = gc_block_take_run(&space->blocks, size, keep_free, GC_BLOCK_RUN_TAIL);
        if (block == GC_NO_BLOCK)
            return NULL;
        gc_block_change_state(&space->blocks, block + gc_blocks_for(size) - 1, GC_BLOCK_RUN_TAIL,
                              LARGE_STATE);
        occupy_range(space, gc_block_start(&space->blocks, block), size, space->shared);
        return (gc_object *)gc_block_start(&space->blocks, block);
    }
    rc_place *place = &allocator->places[RC_LARGE];
    if ((uintptr_t)place->cursor + size > (uintptr_t)place->limit &&
        !rc_space_refill(space, allocator, place, size, keep_free))
        return NULL;
    place->cursor += size;
    record(space, place, space->shared);
    return (gc_object *)(place->cursor - size);
}

size_t rc_space_compact(rc_space *space, gc_mutator *self) {
    size_t count = space->blocks.count;
    size_t live_bytes = gc_compact(&space->compactor, self, count * GC_BLOCK_BYTES);
    gc_block_space_refill(&space->blocks, space->compactor.piles, 1,
                          GC_BLOCK_OWNER_STATES + RC_SMALL);
    gc_clear_marks(self, space->used, count * GC_BLOCK_MARK_WORDS * sizeof *space->used);
    memset(space->fills, 0, count * sizeof *space->fills);
    occupy_range(space, space->blocks.base, live_bytes, false);
    return live_bytes;
}
