/* The sweep takes a block at a time, and defragments as it goes. Each size class is entitled to a
 * share of free memory equal to its share of recent allocation. Once the sweep has found more free
 * cells than that, the class's sparse blocks are evacuated into its other blocks. While too little
 * memory is in free blocks, any class's are, as far as the next cycle can spare them. The old cells
 * keep forwarding headers. The next cycle's marking updates all references, and frees the blocks.
 *
 * Stopped threads sweep in parallel, and skip the blocks that are to be evacuated. One thread then
 * handles those, so nothing is copied while another block is being swept. */
#include "gc/collectors/metronome/state.h"
#include "gc/core/world.h"
#include "gc/mechanisms/arraylets.h"

/* Mark words are read sequentially, at a fraction of the cost of visiting a heap word. */
#define BLOCK_COST_WORDS (GC_BLOCK_MARK_WORDS / 4)
/* An evacuated block is unusable for a whole cycle, so a small surplus is left alone. */
#define SHARE_TOLERANCE 1.125
/* This part of the free memory is kept in whole blocks, for sizes that are not yet in demand. */
enum { WHOLE_FRACTION = 4 };
/* Threads claim this many blocks, so they share no cache line of the byte-per-block tables. */
enum { CLAIMED_BLOCKS = GC_CACHE_LINE_BYTES };

void metronome_drop_run(gc_mutator *owner, gc_cell_run *run) {
    owner->granted_bytes -= (uintptr_t)run->end - (uintptr_t)run->cursor;
    *run = (gc_cell_run){0};
}

void metronome_begin_sweep(metronome_heap *heap, size_t black_bytes) {
    memset(heap->demand_bytes, 0, sizeof heap->demand_bytes);
    for (size_t size_class = 0; size_class < GC_CLASS_COUNT; size_class++)
        atomic_store_explicit(&heap->supply_bytes[size_class], 0, memory_order_relaxed);
    heap->total_demand_bytes = 0;
    heap->emptied_blocks = heap->unswept_bytes = 0;
    heap->first_unclaimed = 0;
    heap->free_bytes_at_sweep = metronome_free_bytes(heap);
    heap->spare_bytes = pacer_spare_bytes(&heap->pacer, heap->free_bytes_at_sweep, black_bytes);
    heap->whole_supply_bytes = metronome_whole_bytes(heap);
    memcpy(heap->left_over, heap->space.partly_live, sizeof heap->left_over);
    gc_cell_space_forget_lists(&heap->space);
    heap->epoch ^= 1;
}

/* Sweeping a block overwrites its link, so a list ends at the first block that may have been swept.
 * A block taken from the list counts as swept, and its garbage waits for the next cycle. */
bool metronome_list_left_over(metronome_heap *heap, size_t size_class) {
    if (heap->phase < METRONOME_RETIRING_RUNS)
        return false;
    pthread_mutex_lock(&heap->left_over_lock);
    gc_block_list *list = &heap->left_over[size_class];
    bool is_unswept = list->head > gc_max(heap->index, heap->first_unclaimed);
    if (is_unswept) {
        size_t block = gc_block_list_pop(&heap->space.blocks, list);
        heap->space.notes[block] = heap->epoch;
        heap->unswept_bytes +=
            GC_BLOCK_BYTES - gc_cell_space_gap_bytes(&heap->space, block) -
            gc_cell_space_marked_cells(&heap->space, block) * gc_class_cell_size(size_class);
        gc_cell_space_unmark_block(&heap->space, block);
        gc_block_list_push(&heap->space.blocks, &heap->space.partly_live[size_class], block);
    }
    pthread_mutex_unlock(&heap->left_over_lock);
    return is_unswept;
}

/* A run in an unswept block was allocated black, so its unused cells must be unmarked. */
bool metronome_retire_runs(metronome_heap *heap, gc_mutator *self) {
    (void)self;
    metronome_mutator *each = metronome_mutator_at(heap, heap->thread);
    gc_cell_mutator *owner = &each->cells;
    size_t words = GC_CLASS_COUNT;
    for (size_t size_class = 0; size_class < GC_CLASS_COUNT; size_class++) {
        gc_cell_run *run = &owner->cells.runs[size_class];
        heap->demand_bytes[size_class] += each->demand_bytes[size_class];
        heap->total_demand_bytes += each->demand_bytes[size_class];
        each->demand_bytes[size_class] = 0;
        if (!run->end || *metronome_note_of(heap, run->end - 1) == heap->epoch)
            continue;
        gc_cell_space_paint(&heap->space, run->cursor, run->end, gc_class_cell_size(size_class),
                            false);
        metronome_drop_run(&owner->base, run);
        words += GC_BLOCK_MARK_WORDS;
    }
    metronome_charge(heap, words);
    return ++heap->thread == heap->base.config.threads;
}

static gc_object *cell_for_copy(metronome_heap *heap, gc_mutator *self, size_t size_class) {
    gc_cell_run *run = &heap->copies.runs[size_class];
    if (run->cursor == run->end) {
        if (!gc_cell_space_refill(&heap->space, &heap->copies, self, size_class, 0))
            return NULL;
        *metronome_note_of(heap, run->cursor) = heap->epoch;
    }
    run->cursor += gc_class_cell_size(size_class);
    return (gc_object *)(run->cursor - gc_class_cell_size(size_class));
}

static size_t surplus_bytes(const metronome_heap *heap, size_t size_class) {
    double share = (double)heap->demand_bytes[size_class] / (double)(heap->total_demand_bytes + 1);
    size_t due_bytes = (size_t)(share * SHARE_TOLERANCE * (double)heap->free_bytes_at_sweep);
    size_t bytes = atomic_load_explicit(&heap->supply_bytes[size_class], memory_order_relaxed);
    return bytes - gc_min(bytes, due_bytes);
}

size_t metronome_stranded_bytes(const metronome_heap *heap) {
    size_t bytes = heap->emptied_blocks * GC_BLOCK_BYTES + heap->unswept_bytes;
    for (size_t size_class = 0; size_class < GC_CLASS_COUNT; size_class++)
        bytes += surplus_bytes(heap, size_class);
    return bytes;
}

static bool lacks_whole_blocks(const metronome_heap *heap) {
    size_t emptied_bytes = heap->emptied_blocks * GC_BLOCK_BYTES;
    size_t due_bytes =
        heap->free_bytes_at_sweep / WHOLE_FRACTION * heap->index / heap->space.blocks.count;
    return emptied_bytes < heap->spare_bytes &&
           atomic_load_explicit(&heap->whole_supply_bytes, memory_order_relaxed) + emptied_bytes <
               due_bytes;
}

/* If its class has no free cells, a block stays, and receives the objects of later blocks. */
static bool is_to_be_emptied(const metronome_heap *heap, size_t block, size_t size_class) {
    const gc_cell_run *run = &heap->copies.runs[size_class];
    bool has_room =
        run->cursor != run->end || run->next_run || heap->space.partly_live[size_class].head != 0;
    if (heap->sparse_bytes == 0 || !has_room ||
        (heap->keeps_shares && surplus_bytes(heap, size_class) == 0 && !lacks_whole_blocks(heap)))
        return false;
    size_t live_cells = gc_cell_space_marked_cells(&heap->space, block);
    return live_cells > 0 && live_cells * gc_class_cell_size(size_class) <= heap->sparse_bytes;
}

/* Returns the words copied. If memory runs out, the remaining objects stay where they are. */
static size_t empty_block(metronome_heap *heap, gc_mutator *self, size_t block, size_t size_class) {
    const uint64_t *marks = heap->space.marks + block * GC_BLOCK_MARK_WORDS;
    char *start = gc_block_start(&heap->space.blocks, block);
    size_t bytes = 0;
    for (size_t word = 0; (word = gc_bitmap_next(marks, word, GC_BLOCK_WORDS)) < GC_BLOCK_WORDS;
         word++) {
        gc_object *object = (gc_object *)(start + word * GC_WORD_BYTES);
        gc_object *copy = cell_for_copy(heap, self, size_class);
        if (!copy)
            break;
        size_t size = gc_spine_size(gc_header_size(object->header));
        copy->header = object->header;
        gc_copy_body(copy, object, size);
        object->header = gc_forwarding_header(copy);
        gc_poison(&heap->base, object->slots, size - GC_WORD_BYTES);
        bytes += size;
    }
    gc_cell_space_unmark_block(&heap->space, block);
    /* The marker must read these forwarding headers, so the block is no longer bare. */
    gc_block_change_state(&heap->space.blocks, block, (uint8_t)(GC_BLOCK_FIRST_CLASS + size_class),
                          (uint8_t)(GC_BLOCK_FIRST_CLASS + gc_ordinary_class(size_class)));
    heap->moved_bytes += bytes;
    heap->emptied_blocks++;
    return bytes / GC_WORD_BYTES;
}

/* Without a `copier`, a block that is to be emptied is left as it is. Returns the cost in words. */
static size_t sweep_block(metronome_heap *heap, gc_mutator *copier, size_t block) {
    uint8_t state = gc_block_state(&heap->space.blocks, block);
    if (state == GC_BLOCK_FREE || heap->space.notes[block] == heap->epoch)
        return 1;
    size_t size_class = (size_t)state - GC_BLOCK_FIRST_CLASS;
    bool is_sparse = is_to_be_emptied(heap, block, size_class);
    if (is_sparse && !copier)
        return BLOCK_COST_WORDS;
    heap->space.notes[block] = heap->epoch;
    if (is_sparse)
        return BLOCK_COST_WORDS + empty_block(heap, copier, block, size_class);
    /* Linking writes to each gap, and there are no more gaps than live cells, or than dead ones. */
    size_t live_bytes = gc_cell_space_sort(&heap->space, block, state);
    if (live_bytes < GC_BLOCK_BYTES)
        atomic_fetch_add_explicit(live_bytes ? &heap->supply_bytes[size_class]
                                             : &heap->whole_supply_bytes,
                                  GC_BLOCK_BYTES - live_bytes, memory_order_relaxed);
    return BLOCK_COST_WORDS +
           gc_min(live_bytes, GC_BLOCK_BYTES - live_bytes) / gc_class_cell_size(size_class);
}

/* Returns the block that it stopped at. */
static size_t sweep_a_little(metronome_heap *heap, gc_mutator *copier, size_t block, size_t end) {
    size_t words = 0;
    while (words < METRONOME_STEP_WORDS && block < end)
        words += sweep_block(heap, copier, block++);
    metronome_charge(heap, words);
    return block;
}

/* Only the stopper always gets a step, since a step for each late thread would overrun. */
static void sweep_task(gc_mutator *self, void *data, bool shared) {
    (void)shared;
    metronome_heap *heap = data;
    size_t block = 0, end = 0;
    bool is_owed_a_step = atomic_load(&heap->base.world.stopper) == self;
    for (; is_owed_a_step || metronome_may_go_on(heap); is_owed_a_step = false) {
        if (block == end) {
            block = atomic_fetch_add_explicit(&heap->first_unclaimed, CLAIMED_BLOCKS,
                                              memory_order_relaxed);
            end = gc_min(block + CLAIMED_BLOCKS, heap->space.blocks.count);
        }
        if (block >= end)
            return;
        block = sweep_a_little(heap, NULL, block, end);
    }
}

bool metronome_sweep(metronome_heap *heap, gc_mutator *self) {
    size_t end = heap->space.blocks.count;
    if (gc_world_workers(&heap->base) > 1) {
        if (heap->index >= heap->first_unclaimed) {
            heap->first_unclaimed = heap->index;
            gc_world_run(self, sweep_task, heap, metronome_task_length(&heap->base));
            return false;
        }
        end = gc_min(end, heap->first_unclaimed);
    }
    heap->index = sweep_a_little(heap, self, heap->index, end);
    if (heap->index < heap->space.blocks.count)
        return false;
    gc_cell_allocator_reset(&heap->copies, &heap->space, self);
    return true;
}
