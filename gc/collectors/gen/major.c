/* The old generation, and when and how it is collected. */
#include "gc/collectors/gen/state.h"
#include "gc/mechanisms/lines/line_evacuation.h"
#include "gc/mechanisms/lines/line_marking.h"

enum {
    /* Compaction is skipped while marking in place finds the first fraction of the room that the
     * last compaction found, and promotion can use the second fraction of what it finds. It costs
     * about three times as much. */
    LEAST_FOUND_FRACTION = 3,
    LEAST_USED_FRACTION = 4,
    /* A major collection starts while up to this fraction of the room is still in free blocks. If
     * it then frees only lines and no blocks, this slack saves it from compacting. */
    SLACK_FRACTION = 16,
    MOST_COMPACTIONS_PER_TRY = 8,
};

void gen_old_init(gen_heap *heap, size_t max_bytes) {
    if (heap->in_cells) {
        gc_cell_space_init(&heap->cells, &heap->base, max_bytes);
        heap->large = (gc_large_space){&heap->cells.blocks, GC_BLOCK_LARGE_CELL, GC_BLOCK_BYTES};
    } else {
        gc_line_space_init(&heap->lines, &heap->base, max_bytes);
        heap->large = (gc_large_space){&heap->lines.blocks, GC_BLOCK_MIXED, GC_LINE_BYTES};
    }
    heap->blocks = heap->large.blocks;
}

size_t gen_old_worst_blocks(const gen_heap *heap, size_t bytes) {
    return heap->in_cells ? gc_cell_space_worst_blocks(bytes, heap->copiers)
                          : gc_line_space_worst_blocks(bytes, heap->copiers);
}

size_t gen_usable_bytes(const gen_heap *heap) {
    size_t count = heap->blocks->count;
    return (count - gc_min(count, heap->nursery.reserve_blocks)) * GC_BLOCK_BYTES;
}

size_t gen_room_above(const gen_heap *heap, size_t used_bytes) {
    return gen_usable_bytes(heap) - gc_min(gen_usable_bytes(heap), used_bytes);
}

/* Blocks that are set aside for young survivors come back at the next minor collection. */
static size_t spare_blocks(const gen_heap *heap) {
    return gen_free_blocks(heap) +
           (heap->adapts ? atomic_load(&heap->nursery.blocks_set_aside) : 0);
}

static void schedule_major(gen_heap *heap) {
    size_t reserve_blocks = heap->nursery.reserve_blocks;
    size_t room_blocks = gen_room_above(heap, heap->old_bytes) / GC_BLOCK_BYTES;
    size_t slack_blocks = gc_min(reserve_blocks, room_blocks / SLACK_FRACTION);
    heap->lines.last_resort_blocks = heap->last_resort_blocks =
        gc_max(reserve_blocks, gc_min(spare_blocks(heap), reserve_blocks + slack_blocks));
    heap->nursery_closed = heap->in_cells && !gen_has_reserve(heap);
    heap->old_ran_out = false;
}

static void reset_allocators(gen_heap *heap) {
    for (unsigned i = 0; i < heap->copiers; i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        if (heap->in_cells)
            gc_cell_allocator_reset(&each->cells, &heap->cells, &each->remembering.base);
        else
            gc_line_allocator_reset(&each->lines, &heap->lines, &each->remembering.base);
    }
}

void gen_old_resize(gen_heap *heap, size_t bytes) {
    if (heap->in_cells)
        gc_cell_space_resize(&heap->cells, bytes);
    else
        gc_line_space_resize(&heap->lines, &heap->base, bytes);
    reset_allocators(heap);
    schedule_major(heap);
}

/* A mark-sweep space can't be compacted, so a block taken from the reserve may never return to it.
 * The space is therefore collected while it still has free cells. */
static bool cells_run_low(const gen_heap *heap) {
    return gen_room_above(heap, heap->old_bytes) <
           gen_room_above(heap, heap->old_after_major_bytes) / SLACK_FRACTION;
}

/* Marking may free no whole block either, so a line space is collected before the next two minor
 * collections could use up its holes. */
static bool holes_run_low(const gen_heap *heap) {
    return spare_blocks(heap) == heap->last_resort_blocks &&
           heap->lines.listed_blocks < 2 * heap->blocks_per_minor;
}

bool gen_major_is_due(const gen_heap *heap) {
    if (atomic_load_explicit(&heap->old_ran_out, memory_order_relaxed))
        return true;
    if (heap->nursery_closed)
        return false;
    return spare_blocks(heap) < heap->last_resort_blocks ||
           (heap->in_cells ? cells_run_low(heap) : holes_run_low(heap));
}

/* Returns whether free blocks ran out long before the last major collection's holes were used. */
static bool holes_went_unused(const gen_heap *heap) {
    return gen_free_blocks(heap) <= heap->last_resort_blocks &&
           heap->old_bytes - heap->old_after_major_bytes <
               gen_room_above(heap, heap->old_after_major_bytes) / LEAST_USED_FRACTION;
}

bool gen_should_compact(const gen_heap *heap, gc_effort effort) {
    return effort == GC_EFFORT_UTMOST || holes_went_unused(heap) || heap->compactions_due > 0 ||
           gen_option(&heap->base, GEN_OLD) == GEN_MARK_COMPACT;
}

/* Relaxed order is enough, as for a mark bit. */
static void visit_young(gc_mutator *self, gc_ref *slot, bool shared) {
    gen_heap *heap = (gen_heap *)self->heap;
    if (gen_is_in_old_space(heap, slot))
        *(gc_ref **)gc_buffer_push(self->heap, &((gen_mutator *)self)->still_young,
                                   sizeof(gc_ref *)) = slot;
    gc_object *object = slot->object;
    if (gc_bitmap_claim(&object->header, GEN_HEADER_REACHED, shared))
        gc_trace_push(self, object->slots, gc_header_slots(gc_header_of(object)));
}

static bool young_was_reached(const gc_object *object) {
    return object->header & GEN_HEADER_REACHED;
}

/* The marking has made the large objects old, and has logged each live old slot that holds a young
 * object. Those slots replace the remembered set. */
static void settle_young(gen_heap *heap) {
    unsigned threads = heap->base.config.threads;
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        heap->old_bytes += each->tally.young_large_bytes;
        each->tally.young_large_bytes = 0;
        each->remembering.remembered.used_bytes = 0;
        each->remembering.base.old_finalizable_bytes = 0;
        for (gc_buffer *slots = &each->still_young; slots->used_bytes > 0;) {
            gc_ref *slot = *(gc_ref **)gc_buffer_pop(slots, sizeof(gc_ref *));
            gc_remembered_add(&gen_mutator_at(heap, i % threads)->remembering, slot, slot + 1);
        }
    }
    heap->young_range.bytes = heap->nursery.bytes;
    gc_lifetimes_keep_young(&heap->base, heap->nursery.base, heap->nursery.bytes);
}

bool gen_mark_lines(gen_heap *heap, gc_mutator *self) {
    gc_nursery_release_blocks(&heap->nursery);
    reset_allocators(heap);
    if (heap->adapts)
        gc_line_space_choose_sparse(&heap->lines, false);
    gc_line_space_mark(&heap->lines, self,
                       &(gc_line_marking){.visit_outsider = visit_young,
                                          .outsider_was_reached = young_was_reached});
    if (heap->adapts)
        settle_young(heap);
    size_t line_bytes = gc_line_space_sweep(&heap->lines, self);
    heap->old_bytes = gc_min(heap->old_bytes, line_bytes);
    bool found_room =
        gen_has_reserve(heap) &&
        gen_room_above(heap, line_bytes) >=
            gen_room_above(heap, heap->old_after_compaction_bytes) / LEAST_FOUND_FRACTION;
    heap->compactions_due = heap->compactions_per_try =
        found_room
            ? 0
            : (unsigned)gc_min(gc_max(2 * heap->compactions_per_try, 1), MOST_COMPACTIONS_PER_TRY);
    return found_room;
}

/* A pile starts at a chunk's boundary, so no other has bits in the same word. */
static void find_starts_in_pile(void *data, size_t index) {
    gen_heap *heap = data;
    gc_region pile = heap->lines.compactor.piles[index];
    for (const char *at = pile.base; at < pile.base + pile.bytes;) {
        uint64_t header = ((const gc_object *)at)->header;
        if (gc_header_slots(header) > 0)
            gc_bitmap_mark(heap->remset.starts, gc_block_offset(heap->blocks, at) / GC_WORD_BYTES,
                           false);
        at += gc_header_size(header);
    }
}

/* Rebuilds the object-start bitmap, which compaction overwrites but marking in place keeps. */
static void find_starts(gen_heap *heap, gc_mutator *self) {
    gc_clear_marks(self, heap->remset.starts,
                   heap->blocks->count * GC_BLOCK_MARK_WORDS * sizeof(uint64_t));
    gc_world_run_parts(self, find_starts_in_pile, heap, heap->lines.compactor.pile_count,
                       GC_TASK_LONG);
}

void gen_compact(gen_heap *heap, gc_mutator *self) {
    gc_nursery_release_blocks(&heap->nursery);
    reset_allocators(heap);
    heap->old_after_compaction_bytes = heap->old_bytes =
        gc_line_space_compact(&heap->lines, self, heap->base.wanted_bytes > GC_MAX_MEDIUM_BYTES);
    heap->compactions_due -= heap->compactions_due > 0;
    if (heap->remset.starts)
        find_starts(heap, self);
}

void gen_schedule_major(gen_heap *heap) {
    heap->old_after_major_bytes = heap->old_bytes;
    schedule_major(heap);
}

gc_cycle_kind gen_collect_old(gen_heap *heap, gc_mutator *self, gc_effort effort) {
    gc_cycle_kind kind = GC_CYCLE_MAJOR;
    gc_nursery_release_blocks(&heap->nursery);
    if (heap->in_cells) {
        reset_allocators(heap);
        gc_cell_space_collect(&heap->cells, self);
        heap->old_bytes = heap->cells.live_bytes;
    } else if (gen_should_compact(heap, effort) || !gen_mark_lines(heap, self)) {
        gen_compact(heap, self);
        kind = GC_CYCLE_COMPACT;
    }
    gen_schedule_major(heap);
    /* Before reporting out of memory, close the nursery so that its reserve can be used. */
    heap->nursery_closed |= heap->in_cells && effort == GC_EFFORT_UTMOST && heap->base.starved;
    return kind;
}
