#include "gc/mechanisms/cell_space.h"

#include "gc/core/os.h"

#include <string.h>

enum { BLOCK_LARGE = GC_BLOCK_OWNER_STATES, BLOCK_FIRST_CLASS };

#define BLOCK_WORDS (GC_BLOCK_BYTES / GC_WORD_BYTES)
#define BLOCK_MARK_WORDS (GC_BLOCK_BYTES / GC_BITMAP_SPAN_BYTES)

/* The first word of a swept run of free cells. */
typedef struct free_run {
    uint32_t bytes;
    uint32_t distance_to_next; /* 0 for the last of its block */
} free_run;

static size_t blocks_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes = GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES + BLOCK_MARK_WORDS * sizeof(uint64_t);
    return gc_heap_units(heap, bytes, unit_bytes, GC_BLOCK_SPACE_REGIONS + 1);
}

void gc_cell_space_init(gc_cell_space *space, gc_heap *heap, size_t max_bytes) {
    size_t count = blocks_in(heap, max_bytes);
    gc_block_space_init(&space->blocks, heap, count);
    space->marks = gc_heap_carve(heap, count * BLOCK_MARK_WORDS * sizeof(uint64_t));
}

static void send_rovers_home(gc_cell_space *space, gc_heap *heap) {
    for (unsigned i = 0; i < heap->config.threads; i++) {
        gc_mutator *mutator = gc_mutator_at(heap, i);
        gc_block_rover_reset(&space->blocks, &((gc_cell_mutator *)mutator)->block_rover, mutator);
    }
}

void gc_cell_space_resize(gc_cell_space *space, gc_heap *heap, size_t bytes) {
    gc_block_space_grow(&space->blocks, blocks_in(heap, bytes));
    send_rovers_home(space, heap);
}

/* Links the gaps between marked cells, and returns the first. */
static char *sweep_block(gc_cell_space *space, size_t block, size_t cell_bytes) {
    const uint64_t *marks = space->marks + block * BLOCK_MARK_WORDS;
    char *start = gc_block_start(&space->blocks, block);
    size_t end = GC_BLOCK_BYTES / cell_bytes * cell_bytes / GC_WORD_BYTES;
    char *first = NULL;
    free_run *last = NULL;
    for (size_t word = 0; word < end;) {
        size_t live = gc_bitmap_next(marks, word, end);
        if (live > word) {
            char *gap = start + word * GC_WORD_BYTES;
            if (last)
                last->distance_to_next = (uint32_t)(gap - (char *)last);
            else
                first = gap;
            last = (free_run *)gap;
            *last = (free_run){(uint32_t)((live - word) * GC_WORD_BYTES), 0};
        }
        word = live + cell_bytes / GC_WORD_BYTES;
    }
    return first;
}

static char *find_free_runs(gc_cell_space *space, gc_cell_mutator *self, size_t size_class) {
    size_t cell_bytes = gc_class_cell_size(size_class);
    size_t block = gc_block_list_pop(&space->blocks, &space->unswept[size_class]);
    if (block != GC_NO_BLOCK) {
        uint64_t start_ns = gc_os_now_ns();
        char *first = sweep_block(space, block, cell_bytes);
        /* Inside a pause, the time is already counted. */
        if (!self->base.heap->in_pause)
            self->base.lazy_sweep_ns += gc_os_now_ns() - start_ns;
        return first;
    }
    block = gc_block_take(&space->blocks, &self->block_rover, 0,
                          (uint8_t)(BLOCK_FIRST_CLASS + size_class));
    if (block == GC_NO_BLOCK)
        return NULL;
    char *start = gc_block_start(&space->blocks, block);
    *(free_run *)start = (free_run){(uint32_t)(GC_BLOCK_BYTES / cell_bytes * cell_bytes), 0};
    return start;
}

static gc_object *allocate_large(gc_cell_space *space, gc_mutator *self, size_t size) {
    size_t block = gc_block_take_run(&space->blocks, size, 0, BLOCK_LARGE);
    if (block == GC_NO_BLOCK)
        return NULL;
    self->granted_bytes += gc_round_up(size, GC_BLOCK_BYTES);
    return (gc_object *)gc_block_start(&space->blocks, block);
}

gc_object *gc_cell_space_allocate(gc_cell_space *space, gc_mutator *self, size_t size) {
    if (size > GC_MAX_CELL_BYTES)
        return allocate_large(space, self, size);
    gc_cell_mutator *mutator = (gc_cell_mutator *)self;
    gc_cell_run *run = &mutator->runs[gc_size_class(size)];
    if (run->cursor == run->end) {
        char *start = run->next_run;
        if (!start && !(start = find_free_runs(space, mutator, gc_size_class(size))))
            return NULL;
        free_run found = *(free_run *)start;
        run->cursor = start;
        run->end = start + found.bytes;
        run->next_run = found.distance_to_next ? start + found.distance_to_next : NULL;
        self->granted_bytes += found.bytes;
    }
    char *cell = run->cursor;
    run->cursor += gc_cell_size(size);
    run->limit = self->heap->config.stress_bytes ? run->cursor : run->end;
    return (gc_object *)cell;
}

size_t gc_cell_buffered_bytes(const gc_mutator *mutator) {
    const gc_cell_run *runs = ((const gc_cell_mutator *)mutator)->runs;
    size_t bytes = 0;
    for (size_t i = 0; i < GC_CLASS_COUNT; i++)
        bytes += (uintptr_t)runs[i].end - (uintptr_t)runs[i].cursor;
    return bytes;
}

void gc_cell_space_begin_marking(gc_cell_space *space, gc_heap *heap) {
    for (unsigned i = 0; i < heap->config.threads; i++) {
        gc_cell_mutator *mutator = (gc_cell_mutator *)gc_mutator_at(heap, i);
        mutator->base.granted_bytes -= gc_cell_buffered_bytes(&mutator->base);
        memset(mutator->runs, 0, sizeof mutator->runs);
    }
    memset(space->unswept, 0, sizeof space->unswept);
    memset(space->marks, 0, space->blocks.count * BLOCK_MARK_WORDS * sizeof(uint64_t));
}

static void sort_large(gc_cell_space *space, const gc_heap *heap, size_t block) {
    gc_object *object = (gc_object *)gc_block_start(&space->blocks, block);
    size_t size = gc_header_size(object->header);
    if (gc_bitmap_test(space->marks, block * BLOCK_WORDS)) {
        space->live_bytes += gc_round_up(size, GC_BLOCK_BYTES);
    } else {
        gc_poison(heap, object, size);
        gc_block_free(&space->blocks, block, gc_blocks_for(size));
    }
}

static void sort_cells(gc_cell_space *space, const gc_heap *heap, size_t block, size_t size_class) {
    const uint64_t *marks = space->marks + block * BLOCK_MARK_WORDS;
    size_t cell_bytes = gc_class_cell_size(size_class);
    size_t live_cells = 0;
    for (size_t i = 0; i < BLOCK_MARK_WORDS; i++)
        live_cells += gc_bit_count(marks[i]);
    space->live_bytes += live_cells * cell_bytes;
    if (live_cells == 0)
        gc_block_free(&space->blocks, block, 1);
    else if (live_cells < GC_BLOCK_BYTES / cell_bytes)
        gc_block_list_push(&space->blocks, &space->unswept[size_class], block);

    for (size_t at = 0; heap->config.verify && at + cell_bytes <= GC_BLOCK_BYTES; at += cell_bytes)
        if (!gc_bitmap_test(marks, at / GC_WORD_BYTES))
            gc_poison(heap, gc_block_start(&space->blocks, block) + at, cell_bytes);
}

void gc_cell_space_end_marking(gc_cell_space *space, gc_heap *heap) {
    space->live_bytes = 0;
    /* Downwards, so that each list starts with its lowest block. */
    for (size_t block = space->blocks.count; block-- > 0;) {
        uint8_t state = gc_block_state(&space->blocks, block);
        if (state == BLOCK_LARGE)
            sort_large(space, heap, block);
        else if (state >= BLOCK_FIRST_CLASS)
            sort_cells(space, heap, block, (size_t)state - BLOCK_FIRST_CLASS);
    }
    send_rovers_home(space, heap);
}
