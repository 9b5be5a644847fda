#include "gc/mechanisms/cell_space.h"

#include "gc/core/os.h"
#include "gc/mechanisms/tracer.h"

#include <string.h>

/* One thread sorts this many consecutive blocks at a time. */
#define PART_BLOCKS ((size_t)256)

/* This header fills the first word of a swept run of free cells. */
typedef struct free_run {
    uint32_t bytes;
    uint32_t distance_to_next; /* 0 for the last of its block */
} free_run;

static size_t blocks_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes = GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES +
                        GC_BLOCK_MARK_WORDS * sizeof(uint64_t) + sizeof(uint16_t) + sizeof(uint8_t);
    return gc_heap_units(heap, bytes, unit_bytes, GC_BLOCK_SPACE_REGIONS + 3);
}

void gc_cell_space_init(gc_cell_space *space, gc_heap *heap, size_t max_bytes) {
    size_t count = blocks_in(heap, max_bytes);
    gc_block_space_init(&space->blocks, heap, count);
    space->heap = heap;
    space->marks = gc_heap_carve(heap, count * GC_BLOCK_MARK_WORDS * sizeof *space->marks);
    space->first_gaps = gc_heap_carve(heap, count * sizeof *space->first_gaps);
    space->notes = gc_heap_carve(heap, count * sizeof *space->notes);
}

void gc_cell_space_resize(gc_cell_space *space, size_t bytes) {
    gc_block_space_grow(&space->blocks, blocks_in(space->heap, bytes));
}

size_t gc_cell_space_worst_blocks(size_t bytes, unsigned allocators) {
    /* Rounding up to cells, and down to whole ones in a block, together waste at most a quarter. */
    size_t open_blocks = gc_size_class(GC_MAX_MEDIUM_BYTES) + 1;
    return gc_blocks_with_credit(bytes / GC_LEAST_FILL_BYTES + 1 + open_blocks * allocators,
                                 allocators);
}

/* Returns a bitmap word with a bit set at the start of each cell, beginning at bit 0. */
static uint64_t cell_pattern(size_t cell_words) {
    uint64_t pattern = 1;
    for (size_t filled = cell_words; filled < GC_BITS_PER_WORD; filled *= 2)
        pattern |= pattern << filled;
    return pattern;
}

/* The first unmarked cell from `word` on, which may be past `end`. */
static size_t next_free_cell(const uint64_t *marks, size_t word, size_t end, size_t cell_words,
                             uint64_t pattern) {
    while (word < end) {
        size_t first_bit = word - word % GC_BITS_PER_WORD;
        uint64_t cells = pattern << word % GC_BITS_PER_WORD;
        uint64_t free_cells = cells & ~marks[word / GC_BITS_PER_WORD];
        if (free_cells)
            return first_bit + (size_t)__builtin_ctzll(free_cells);
        word = first_bit + 63 - (size_t)__builtin_clzll(cells) + cell_words;
    }
    return word;
}

/* Links the gaps between marked cells, of which there is at least one. */
static void sweep_block(gc_cell_space *space, size_t block, size_t cell_bytes) {
    const uint64_t *marks = space->marks + block * GC_BLOCK_MARK_WORDS;
    char *start = gc_block_start(&space->blocks, block);
    size_t end = GC_BLOCK_BYTES / cell_bytes * cell_bytes / GC_WORD_BYTES;
    size_t cell_words = cell_bytes / GC_WORD_BYTES;
    uint64_t pattern = cell_pattern(cell_words);
    free_run *last = NULL;
    for (size_t word = 0; (word = next_free_cell(marks, word, end, cell_words, pattern)) < end;) {
        size_t live = gc_bitmap_next(marks, word, end);
        char *gap = start + word * GC_WORD_BYTES;
        if (last)
            last->distance_to_next = (uint32_t)(gap - (char *)last);
        else
            space->first_gaps[block] = (uint16_t)(gap - start);
        last = (free_run *)gap;
        *last = (free_run){(uint32_t)((live - word) * GC_WORD_BYTES), 0};
        word = live;
    }
}

static void sweep_lazily(gc_cell_space *space, gc_mutator *self, size_t block, size_t cell_bytes) {
    /* Inside a pause, the time is already counted. */
    uint64_t start_ns = self->heap->in_pause ? 0 : gc_os_now_ns();
    sweep_block(space, block, cell_bytes);
    if (start_ns)
        self->lazy_sweep_ns += gc_os_now_ns() - start_ns;
}

static char *first_gap(const gc_cell_space *space, size_t block) {
    return gc_block_start(&space->blocks, block) + space->first_gaps[block];
}

size_t gc_cell_space_gap_bytes(const gc_cell_space *space, size_t block) {
    const char *gap = first_gap(space, block);
    size_t bytes = 0;
    for (free_run run = {0, 1}; run.distance_to_next; gap += run.distance_to_next) {
        run = *(const free_run *)gap;
        bytes += run.bytes;
    }
    return bytes;
}

static char *find_free_runs(gc_cell_space *space, gc_cell_allocator *allocator, gc_mutator *self,
                            size_t size_class, size_t keep_free) {
    size_t cell_bytes = gc_class_cell_size(size_class);
    size_t block = gc_block_list_pop(&space->blocks, &space->partly_live[size_class]);
    if (block != GC_NO_BLOCK) {
        if (!space->swept_in_advance)
            sweep_lazily(space, self, block, cell_bytes);
        return first_gap(space, block);
    }
    block = gc_block_take(&space->blocks, &allocator->block_rover, keep_free,
                          (uint8_t)(GC_BLOCK_FIRST_CLASS + size_class));
    if (block == GC_NO_BLOCK)
        return NULL;
    char *start = gc_block_start(&space->blocks, block);
    *(free_run *)start = (free_run){(uint32_t)(GC_BLOCK_BYTES / cell_bytes * cell_bytes), 0};
    return start;
}

/* A gap that was swept in advance is no longer in the cache, so it is prefetched. */
static void prefetch_next_gap(const gc_cell_space *space, const gc_cell_run *run,
                              size_t size_class) {
    enum { AHEAD_BYTES = 512 };
    const char *gap = run->next_run;
    uint32_t head = gap ? 0 : atomic_load(&space->partly_live[size_class].head);
    if (head)
        gap = first_gap(space, head - 1);
    for (size_t line = 0; gap && line < AHEAD_BYTES; line += GC_CACHE_LINE_BYTES)
        __builtin_prefetch(gap + line, 1);
}

bool gc_cell_space_refill(gc_cell_space *space, gc_cell_allocator *allocator, gc_mutator *self,
                          size_t size_class, size_t keep_free) {
    gc_cell_run *run = &allocator->runs[size_class];
    char *start = run->next_run;
    if (!start && !(start = find_free_runs(space, allocator, self, size_class, keep_free)))
        return false;
    free_run found = *(free_run *)start;
    run->cursor = start;
    run->end = start + found.bytes;
    run->next_run = found.distance_to_next ? start + found.distance_to_next : NULL;
    if (space->swept_in_advance)
        prefetch_next_gap(space, run, size_class);
    else if (run->next_run)
        __builtin_prefetch(run->next_run, 1);
    return true;
}

void gc_cell_allocator_reset(gc_cell_allocator *allocator, gc_cell_space *space,
                             const gc_mutator *owner) {
    memset(allocator->runs, 0, sizeof allocator->runs);
    gc_block_rover_reset(&space->blocks, &allocator->block_rover, owner);
}

static gc_object *allocate_large(gc_cell_space *space, gc_mutator *self, size_t size) {
    size_t block = gc_block_take_run(&space->blocks, size, 0, GC_BLOCK_LARGE_CELL);
    if (block == GC_NO_BLOCK)
        return NULL;
    self->granted_bytes += gc_round_up(size, GC_BLOCK_BYTES);
    return (gc_object *)gc_block_start(&space->blocks, block);
}

gc_object *gc_cell_space_allocate(gc_cell_space *space, gc_mutator *self, size_t size) {
    if (size > GC_MAX_CELL_BYTES)
        return allocate_large(space, self, size);
    gc_cell_allocator *allocator = &((gc_cell_mutator *)self)->cells;
    size_t size_class = gc_class_for(size, ((gc_cell_mutator *)self)->wants_bare_cell);
    gc_cell_run *run = &allocator->runs[size_class];
    if (run->cursor == run->end) {
        if (!gc_cell_space_refill(space, allocator, self, size_class, 0))
            return NULL;
        self->granted_bytes += (size_t)(run->end - run->cursor);
    }
    char *cell = run->cursor;
    run->cursor += gc_cell_size(size);
    run->limit = self->heap->config.stress_bytes ? run->cursor : run->end;
    return (gc_object *)cell;
}

size_t gc_cell_buffered_bytes(const gc_mutator *mutator) {
    const gc_cell_run *runs = ((const gc_cell_mutator *)mutator)->cells.runs;
    size_t bytes = 0;
    for (size_t i = 0; i < GC_CLASS_COUNT; i++)
        bytes += (uintptr_t)runs[i].end - (uintptr_t)runs[i].cursor;
    return bytes;
}

void gc_cell_space_resize_under_mutators(gc_cell_space *space, size_t bytes) {
    gc_cell_space_resize(space, bytes);
    for (unsigned i = 0; i < space->heap->config.threads; i++) {
        gc_cell_mutator *each = (gc_cell_mutator *)gc_mutator_at(space->heap, i);
        gc_block_rover_reset(&space->blocks, &each->cells.block_rover, &each->base);
    }
}

void gc_cell_space_retire_runs(gc_cell_space *space) {
    for (unsigned i = 0; i < space->heap->config.threads; i++) {
        gc_mutator *mutator = gc_mutator_at(space->heap, i);
        mutator->granted_bytes -= gc_cell_buffered_bytes(mutator);
        gc_cell_allocator_reset(&((gc_cell_mutator *)mutator)->cells, space, mutator);
    }
}

/* Relaxed order is enough, since the caller publishes the cells. The first and last bitmap words
 * need read-modify-writes, because a marker may be setting other cells' bits in them. */
void gc_cell_space_paint(gc_cell_space *space, const char *start, const char *end,
                         size_t cell_bytes, bool marked) {
    size_t step = cell_bytes / GC_WORD_BYTES;
    uint64_t pattern = cell_pattern(step);
    size_t start_bit = gc_cell_space_bit(space, start), end_bit = gc_cell_space_bit(space, end);
    for (size_t bit = start_bit; bit < end_bit;) {
        uint64_t *word = &space->marks[bit / GC_BITS_PER_WORD];
        uint64_t mask = pattern << bit % GC_BITS_PER_WORD;
        size_t first_bit = bit - bit % GC_BITS_PER_WORD;
        bool ends_here = end_bit - first_bit < GC_BITS_PER_WORD;
        if (ends_here)
            mask &= (UINT64_C(1) << (end_bit - first_bit)) - 1;
        if (first_bit >= start_bit && !ends_here)
            __atomic_store_n(word, marked ? mask : 0, __ATOMIC_RELAXED);
        else if (marked)
            __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
        else
            __atomic_fetch_and(word, ~mask, __ATOMIC_RELAXED);
        bit = first_bit + 63 - (size_t)__builtin_clzll(mask) + step;
    }
}

static size_t sort_large(gc_cell_space *space, size_t block) {
    gc_object *object = (gc_object *)gc_block_start(&space->blocks, block);
    size_t size = gc_header_size(object->header);
    if (gc_bitmap_test(space->marks, block * GC_BLOCK_WORDS)) {
        if (space->swept_in_advance)
            space->marks[block * GC_BLOCK_MARK_WORDS] = 0;
        return gc_round_up(size, GC_BLOCK_BYTES);
    }
    gc_poison(space->heap, object, size);
    gc_block_free(&space->blocks, block, gc_blocks_for(size));
    return 0;
}

size_t gc_cell_space_marked_cells(const gc_cell_space *space, size_t block) {
    size_t cells = 0;
    for (size_t i = 0; i < GC_BLOCK_MARK_WORDS; i++)
        cells += gc_bit_count(space->marks[block * GC_BLOCK_MARK_WORDS + i]);
    return cells;
}

void gc_cell_space_unmark_block(gc_cell_space *space, size_t block) {
    memset(space->marks + block * GC_BLOCK_MARK_WORDS, 0,
           GC_BLOCK_MARK_WORDS * sizeof *space->marks);
}

static size_t sort_cells(gc_cell_space *space, size_t block, size_t size_class) {
    const uint64_t *marks = space->marks + block * GC_BLOCK_MARK_WORDS;
    size_t cell_bytes = gc_class_cell_size(size_class);
    size_t live_cells = gc_cell_space_marked_cells(space, block);
    for (size_t at = 0; space->heap->config.verify && at + cell_bytes <= GC_BLOCK_BYTES;
         at += cell_bytes)
        if (!gc_bitmap_test(marks, at / GC_WORD_BYTES))
            gc_poison(space->heap, gc_block_start(&space->blocks, block) + at, cell_bytes);
    if (live_cells == 0) {
        gc_block_free(&space->blocks, block, 1);
        return 0;
    }
    size_t free_cells = GC_BLOCK_BYTES / cell_bytes - live_cells;
    bool has_room = free_cells > 0 && free_cells * cell_bytes >= space->least_listed_bytes;
    if (space->swept_in_advance) {
        if (has_room)
            sweep_block(space, block, cell_bytes);
        gc_cell_space_unmark_block(space, block);
    }
    if (has_room)
        gc_block_list_push(&space->blocks, &space->partly_live[size_class], block);
    return live_cells * cell_bytes;
}

size_t gc_cell_space_sort(gc_cell_space *space, size_t block, uint8_t state) {
    if (state == GC_BLOCK_LARGE_CELL)
        return sort_large(space, block);
    if (state >= GC_BLOCK_FIRST_CLASS)
        return sort_cells(space, block, (size_t)state - GC_BLOCK_FIRST_CLASS);
    return 0;
}

/* Blocks are sorted from high to low, so that each list starts with its lowest block. */
static void sort_part(void *data, size_t index) {
    gc_cell_space *space = data;
    size_t end = space->blocks.count - index * PART_BLOCKS, live_bytes = 0;
    for (size_t block = end; block-- > end - gc_min(end, PART_BLOCKS);)
        live_bytes += gc_cell_space_sort(space, block, gc_block_state(&space->blocks, block));
    space->live_bytes += live_bytes;
}

void gc_cell_space_forget_lists(gc_cell_space *space) {
    memset(space->partly_live, 0, sizeof space->partly_live);
}

void gc_cell_space_sort_all(gc_cell_space *space, gc_mutator *self) {
    gc_cell_space_forget_lists(space);
    space->live_bytes = 0;
    gc_world_run_parts(self, sort_part, space,
                       gc_round_up(space->blocks.count, PART_BLOCKS) / PART_BLOCKS, GC_TASK_LONG);
}

void gc_cell_space_clear_marks(gc_cell_space *space, gc_mutator *self) {
    gc_clear_marks(self, space->marks,
                   space->blocks.count * GC_BLOCK_MARK_WORDS * sizeof(uint64_t));
}

GC_INLINE void mark(gc_mutator *self, void *space, gc_ref *slot, bool shared) {
    gc_object *object = slot->object;
    if (object && gc_cell_space_mark(space, object, shared))
        gc_trace_push(self, object->slots, gc_header_slots(object->header));
}

static void mark_task(gc_mutator *self, void *space, bool shared) {
    gc_trace(self, mark, space, NULL, shared);
}

gc_object *gc_cell_space_survivor(void *data, gc_object *object) {
    const gc_cell_space *space = data;
    return gc_bitmap_test(space->marks, gc_cell_space_bit(space, object)) ? object : NULL;
}

void gc_cell_space_collect(gc_cell_space *space, gc_mutator *self) {
    gc_cell_space_clear_marks(space, self);
    gc_trace_heap(self,
                  &(gc_tracing){mark_task, gc_cell_space_survivor, space, GC_TASK_LONG, false});
    gc_cell_space_sort_all(space, self);
}
