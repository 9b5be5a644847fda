#include "gc/mechanisms/lines/line_space.h"

#include "gc/core/world.h"

#include <assert.h>
#include <string.h>

enum { FEW_HOLES = 4, PREFETCH_BYTES = 256 };
/* Compaction leaves one block of each share part empty, which is under 0.4% of this. */
#define LEAST_SHARE_BYTES (8 * GC_MIB)

static size_t blocks_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes =
        GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES + GC_BLOCK_LINES +
        GC_BLOCK_BYTES / GC_COMPACTOR_UNIT_BYTES * GC_COMPACTOR_TABLE_BYTES_PER_UNIT;
    return gc_heap_units(heap, bytes, unit_bytes,
                         GC_BLOCK_SPACE_REGIONS + GC_COMPACTOR_REGIONS + 1);
}

void gc_line_space_init(gc_line_space *space, gc_heap *heap, size_t max_bytes) {
    size_t count = blocks_in(heap, max_bytes);
    gc_block_space_init(&space->blocks, heap, count);
    gc_compactor_init(&space->compactor, heap, space->blocks.base, count * GC_BLOCK_BYTES);
    space->compactor.survivor_flags = GC_HEADER_OLD;
    space->line_marks = gc_heap_carve(heap, count * GC_BLOCK_LINES);
    space->heap = heap;
    space->stripe_count = gc_min(gc_world_workers(heap), GC_MAX_STRIPES);
}

void gc_line_space_resize(gc_line_space *space, gc_heap *heap, size_t bytes) {
    gc_block_space_grow(&space->blocks, blocks_in(heap, bytes));
}

size_t gc_line_space_worst_blocks(size_t bytes, unsigned allocators) {
    /* A block is abandoned only when an object doesn't fit, and each allocator has three open. */
    size_t count = bytes / GC_LEAST_FILL_BYTES + 1 + 3 * (size_t)allocators;
    return gc_blocks_with_credit(count, allocators);
}

void gc_line_allocator_reset(gc_line_allocator *allocator, gc_line_space *space,
                             const gc_mutator *owner) {
    allocator->leaves = allocator->mixed = allocator->overflow = (gc_hole){0};
    allocator->opened_blocks = 0;
    allocator->stripe = owner->index * space->stripe_count / gc_mutator_records(owner->heap);
    gc_block_rover_reset(&space->blocks, &allocator->block_rover, owner);
}

/* Searches for a hole from `line` to the end of its block. */
static bool open_hole(const gc_line_space *space, gc_hole *hole, size_t line) {
    size_t end = gc_round_up(line + 1, GC_BLOCK_LINES);
    const uint8_t *marks = space->line_marks, *first = memchr(marks + line, 0, end - line);
    if (!first)
        return false;
    const uint8_t *after = memchr(first, 1, (size_t)(marks + end - first));
    hole->cursor = space->blocks.base + (size_t)(first - marks) * GC_LINE_BYTES;
    line = after ? (size_t)(after - marks) : end;
    /* The next hole is not in the cache, and no hardware prefetcher can guess where it is. */
    const uint8_t *next = after ? memchr(after, 0, end - line) : NULL;
    for (size_t at = 0; next && at < PREFETCH_BYTES; at += GC_CACHE_LINE_BYTES)
        __builtin_prefetch(space->blocks.base + (size_t)(next - marks) * GC_LINE_BYTES + at, 1);
    hole->limit = space->blocks.base + line * GC_LINE_BYTES;
    hole->next_line = next ? (size_t)(next - marks) : 0;
    return true;
}

static size_t pop_block(gc_line_space *space, const gc_line_allocator *allocator, bool of_leaves) {
    size_t block = GC_NO_BLOCK;
    for (size_t i = 0; i < space->stripe_count && block == GC_NO_BLOCK; i++) {
        gc_stripe *stripe = &space->stripes[(allocator->stripe + i) % space->stripe_count];
        block = gc_block_list_pop(&space->blocks,
                                  of_leaves ? &stripe->leaf_holes : &stripe->mixed_holes);
    }
    return block;
}

static bool open_next_hole(gc_line_space *space, gc_line_allocator *allocator, gc_hole *hole,
                           bool among_leaves) {
    if (hole->next_line && open_hole(space, hole, hole->next_line))
        return true;
    size_t block = pop_block(space, allocator, among_leaves);
    if (block == GC_NO_BLOCK)
        return false;
    allocator->opened_blocks++;
    if (hole != &allocator->leaves)
        gc_block_change_state(&space->blocks, block, GC_BLOCK_LEAVES, GC_BLOCK_MIXED);
    return open_hole(space, hole, block * GC_BLOCK_LINES);
}

static bool search_holes(gc_line_space *space, gc_line_allocator *allocator, gc_hole *hole,
                         bool among_leaves, size_t size, size_t tries) {
    while (tries-- > 0 && open_next_hole(space, allocator, hole, among_leaves))
        if (gc_hole_fits(hole, size))
            return true;
    return false;
}

static gc_hole *open_free_block(gc_line_space *space, gc_line_allocator *allocator, gc_hole *hole,
                                size_t size, size_t keep_free) {
    size_t block = gc_block_take(&space->blocks, &allocator->block_rover, keep_free,
                                 hole == &allocator->leaves ? GC_BLOCK_LEAVES : GC_BLOCK_MIXED);
    if (block == GC_NO_BLOCK)
        return NULL;
    char *start = gc_block_start(&space->blocks, block);
    if (size > GC_LINE_BYTES)
        hole = &allocator->overflow;
    *hole = (gc_hole){start, start + GC_BLOCK_BYTES, 0};
    return hole;
}

/* Tries a few holes of the right kind, then a free block, and then any hole at all. */
static gc_hole *find_hole(gc_line_space *space, gc_line_allocator *allocator, gc_hole *hole,
                          size_t size) {
    bool leaves = hole == &allocator->leaves;
    if (size > GC_LINE_BYTES && gc_hole_fits(&allocator->overflow, size))
        return &allocator->overflow;
    if (search_holes(space, allocator, hole, leaves, size, FEW_HOLES))
        return hole;
    gc_hole *fresh = open_free_block(space, allocator, hole, size, space->last_resort_blocks);
    if (fresh)
        return fresh;
    bool found = search_holes(space, allocator, hole, leaves, size, SIZE_MAX) ||
                 search_holes(space, allocator, hole, !leaves, size, SIZE_MAX);
    return found ? hole : NULL;
}

gc_hole *gc_line_space_find_hole(gc_line_space *space, gc_line_allocator *allocator, gc_hole *tried,
                                 size_t size, bool last_resort) {
    gc_hole *hole = find_hole(space, allocator, tried, size);
    if (hole || !last_resort)
        return hole;
    hole = open_free_block(space, allocator, tried, size, 0);
    assert(hole);
    return hole;
}

gc_object *gc_line_space_allocate(gc_line_space *space, gc_line_allocator *allocator,
                                  gc_mutator *self, size_t size) {
    gc_object *object = gc_take_from_buffer(self, size);
    if (object)
        return object;
    gc_hole *hole = &allocator->mixed;
    if (!gc_hole_fits(hole, size) && !(hole = find_hole(space, allocator, hole, size)))
        return NULL;
    gc_grant_buffer(self, hole->cursor, (size_t)(hole->limit - hole->cursor));
    hole->cursor = hole->limit;
    return gc_take_from_buffer(self, size);
}

size_t gc_line_space_marked_lines(const gc_line_space *space, size_t block) {
    const uint8_t *marks = space->line_marks + block * GC_BLOCK_LINES;
    unsigned count = 0;
    for (size_t line = 0; line < GC_BLOCK_LINES; line++)
        count += marks[line];
    return count;
}

static size_t sweep_block(gc_line_space *space, gc_stripe *stripe, size_t block) {
    const gc_heap *heap = space->heap;
    const uint8_t *marks = space->line_marks + block * GC_BLOCK_LINES;
    size_t marked = gc_line_space_marked_lines(space, block);
    uint8_t state = gc_block_state(&space->blocks, block);
    bool leaves = state == GC_BLOCK_LEAVES;
    if (marked > 0 && (state == GC_BLOCK_YOUNG_LARGE || state == GC_BLOCK_EVACUATING))
        gc_block_change_state(&space->blocks, block, state, GC_BLOCK_MIXED);
    /* A run's tail is not reused: small objects there would outlive it and fragment the space. */
    if (marked > 0 && state == GC_BLOCK_RUN_TAIL)
        marked = GC_BLOCK_LINES;
    stripe->listed_blocks += marked > 0 && marked < GC_BLOCK_LINES;
    if (marked == 0)
        gc_block_vacate(&space->blocks, block, 1);
    else if (marked < GC_BLOCK_LINES)
        gc_block_list_push(&space->blocks, leaves ? &stripe->leaf_holes : &stripe->mixed_holes,
                           block);
    for (size_t line = 0; heap->config.verify && line < GC_BLOCK_LINES; line++)
        if (!marks[line])
            gc_poison(heap, gc_block_start(&space->blocks, block) + line * GC_LINE_BYTES,
                      GC_LINE_BYTES);
    return marked;
}

static void sweep_stripe(void *data, size_t index) {
    gc_line_space *space = data;
    gc_stripe *stripe = &space->stripes[index];
    size_t first = space->blocks.count * index / space->stripe_count;
    size_t freed = 0, freed_end = 0;
    for (size_t block = space->blocks.count * (index + 1) / space->stripe_count; block-- > first;) {
        if (gc_block_state(&space->blocks, block) == GC_BLOCK_FREE)
            continue;
        size_t marked = sweep_block(space, stripe, block);
        stripe->marked_lines += marked;
        if (marked == 0 && freed++ == 0)
            freed_end = block + 1;
    }
    gc_block_count_free(&space->blocks, freed, freed_end);
}

static void forget_holes(gc_line_space *space) {
    memset(space->stripes, 0, space->stripe_count * sizeof *space->stripes);
    space->listed_blocks = 0;
}

size_t gc_line_space_sweep(gc_line_space *space, gc_mutator *self) {
    forget_holes(space);
    gc_world_run_parts(self, sweep_stripe, space, space->stripe_count, GC_TASK_LONG);
    size_t lines = 0;
    for (size_t i = 0; i < space->stripe_count; i++) {
        lines += space->stripes[i].marked_lines;
        space->listed_blocks += space->stripes[i].listed_blocks;
    }
    return lines * GC_LINE_BYTES;
}

size_t gc_line_space_compact(gc_line_space *space, gc_mutator *self, bool in_one_piece) {
    gc_block_space *blocks = &space->blocks;
    size_t end = blocks->count;
    while (end > 0 && gc_block_state(blocks, end - 1) == GC_BLOCK_FREE)
        end--;
    size_t shares = gc_min(self->heap->config.threads, GC_MAX_PILES);
    size_t share_bytes =
        gc_max((blocks->count + shares - 1) / shares * GC_BLOCK_BYTES, LEAST_SHARE_BYTES);
    size_t live_bytes = gc_compact_shares(&space->compactor, self, end * GC_BLOCK_BYTES,
                                          in_one_piece ? SIZE_MAX : share_bytes);
    forget_holes(space);
    gc_block_space_refill(blocks, space->compactor.piles, space->compactor.pile_count,
                          GC_BLOCK_MIXED);
    return live_bytes;
}
