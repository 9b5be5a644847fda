/* The end of an epoch: the logs are applied to the counts, and what reaches zero is freed. */
#include "gc/collectors/refcount/state.h"
#include "gc/mechanisms/tracer.h"
#include "gc/mechanisms/work_pool.h"

#include <string.h>

/* A block with less room is not listed, since it would be swept every epoch for a few cells. */
#define LEAST_LISTED_BYTES (GC_BLOCK_BYTES / 4)

/* These flags are kept in a block's byte of `notes`. */
enum { TOUCHED = 1, LISTED = 2 };

GC_INLINE void touch(counting_mutator *self, gc_cell_space *space, const void *cell) {
    size_t block = gc_block_offset(&space->blocks, cell) / GC_BLOCK_BYTES;
    if (GC_UNLIKELY(!(__atomic_load_n(&space->notes[block], __ATOMIC_RELAXED) & TOUCHED)) &&
        !(__atomic_fetch_or(&space->notes[block], TOUCHED, __ATOMIC_RELAXED) & TOUCHED))
        *(size_t *)gc_buffer_push(space->heap, &self->touched, sizeof block) = block;
}

/* The object's memory is intact until the pause sorts its block, so its slots can be pushed. */
GC_INLINE void free_object(counting_mutator *self, gc_cell_space *space, gc_object *object,
                           uint64_t header, bool shared) {
    size_t bit = gc_cell_space_bit(space, object);
    uint64_t *word = &space->marks[bit / GC_BITS_PER_WORD];
    uint64_t others = ~(UINT64_C(1) << bit % GC_BITS_PER_WORD);
    if (shared)
        __atomic_fetch_and(word, others, __ATOMIC_RELAXED);
    else
        *word &= others;
    touch(self, space, object);
    self->freed_bytes += gc_cell_physical_size(gc_header_size(header));
    gc_trace_push(&self->cells.base, object->slots, gc_header_slots(header));
}

GC_INLINE void decrement(gc_mutator *self, void *space, gc_ref *slot, bool shared) {
    gc_object *object = slot->object;
    if (!object)
        return;
    uint64_t header = gc_header_of(object);
    do {
        if (is_stuck(header))
            return;
    } while (!change_header(object, &header, header - COUNT_ONE, shared));
    if ((header & COUNT_BITS) == COUNT_ONE)
        free_object((counting_mutator *)self, space, object, header, shared);
}

/* An epoch has three steps, which must not overlap: increment, adopt new objects, decrement. */

static size_t new_run_count(const counting_mutator *owner) {
    return owner->new_runs.used_bytes / sizeof(new_run);
}

static new_run *new_run_at(const counting_mutator *owner, size_t index) {
    return (new_run *)owner->new_runs.items + index;
}

static void hold(counting_mutator *owner, const gc_ref *refs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (refs[i].object)
            gc_buffer_push_ref(owner->cells.base.heap, &owner->held, refs[i]);
}

void counting_hold_roots(counting_mutator *owner, bool shared) {
    gc_mutator *mutator = &owner->cells.base;
    hold(owner, mutator->roots, mutator->root_count);
    hold(owner, gc_buffer_refs(&mutator->dead), gc_buffer_ref_count(&mutator->dead));
    increment(gc_buffer_refs(&owner->held), gc_buffer_ref_count(&owner->held), shared);
}

GC_INLINE void apply_increments(counting_mutator *owner, bool shared) {
    gc_buffer_move(owner->cells.base.heap, &owner->decrements, &owner->held);
    counting_hold_roots(owner, shared);
    increment(gc_buffer_refs(&owner->increments), gc_buffer_ref_count(&owner->increments), shared);
    owner->increments.used_bytes = 0;
    for (size_t i = 0; i < new_run_count(owner); i++) {
        new_run *run = new_run_at(owner, i);
        if (run->step_bytes <= GC_MAX_CELL_BYTES) {
            const gc_cell_run *open = &owner->cells.cells.runs[gc_size_class(run->step_bytes)];
            run->end = open->end == run->end ? open->cursor : run->end;
        }
        for (char *at = run->start; at < run->end; at += run->step_bytes)
            increment(((gc_object *)at)->slots, gc_header_slots(gc_header_of((gc_object *)at)),
                      shared);
    }
}

static void increment_task(gc_mutator *self, void *data, bool shared) {
    (void)data;
    gc_mutator *owner;
    for (unsigned turn = 0; (owner = gc_world_claim(self, &turn));) {
        if (shared)
            apply_increments((counting_mutator *)owner, true);
        else
            apply_increments((counting_mutator *)owner, false);
    }
}

/* Only the owner touches its new objects here. One with a zero count gets a count of 1 and a logged
 * decrement, which frees it. */
static void adopt_new_objects(counting_heap *heap, counting_mutator *owner) {
    gc_cell_space *space = &heap->space;
    for (size_t i = 0; i < new_run_count(owner); i++) {
        new_run run = *new_run_at(owner, i);
        space->notes[gc_block_offset(&space->blocks, run.start) / GC_BLOCK_BYTES] &= TOUCHED;
        touch(owner, space, run.start);
        gc_cell_space_paint(space, run.start, run.end, run.step_bytes, true);
        for (char *at = run.start; at < run.end; at += run.step_bytes) {
            gc_object *object = (gc_object *)at;
            uint64_t header = object->header | GC_HEADER_COUNTED | heap->parity;
            if (!(header & COUNT_BITS)) {
                header += COUNT_ONE;
                gc_buffer_push_ref(&heap->base, &owner->decrements, (gc_ref){object});
            }
            object->header = header;
        }
    }
    owner->new_runs.used_bytes = 0;
}

static void adopt_task(gc_mutator *self, void *heap, bool shared) {
    (void)shared;
    gc_mutator *owner;
    for (unsigned turn = 0; (owner = gc_world_claim(self, &turn));)
        adopt_new_objects(heap, (counting_mutator *)owner);
}

static void decrement_task(gc_mutator *self, void *space, bool shared) {
    for (unsigned turn = 0;;) {
        counting_mutator *owner = (counting_mutator *)gc_world_claim(self, &turn);
        if (owner)
            gc_trace_push(self, gc_buffer_refs(&owner->decrements),
                          gc_buffer_ref_count(&owner->decrements));
        else if (!shared || !gc_pool_take(self))
            return;
        if (shared)
            gc_trace_drain(self, decrement, space, true);
        else
            gc_trace_drain(self, decrement, space, false);
    }
}

static gc_object *held_by_more_than_its_finalizer(void *data, gc_object *object) {
    (void)data;
    return (object->header & COUNT_BITS) == COUNT_ONE ? NULL : object;
}

/* A dead object keeps the finalizable list's count until the next pause. */
static void find_dead_finalizable(counting_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *owner = gc_mutator_at(&heap->base, i);
        size_t before = gc_buffer_ref_count(&owner->dead);
        if (gc_find_dead_of(owner, &(gc_tracing){.survivor = held_by_more_than_its_finalizer}))
            hold(mutator_at(heap, i), gc_buffer_refs(&owner->dead) + before,
                 gc_buffer_ref_count(&owner->dead) - before);
    }
}

/* A block that is already listed is skipped: its next allocator sweeps it by the latest marks. */
static void sort_touched(gc_cell_space *space, gc_buffer *touched) {
    space->least_listed_bytes = LEAST_LISTED_BYTES;
    while (touched->used_bytes > 0) {
        size_t block = *(size_t *)gc_buffer_pop(touched, sizeof block);
        space->notes[block] &= LISTED;
        if (space->notes[block])
            continue;
        uint8_t state = gc_block_state(&space->blocks, block);
        gc_cell_space_sort(space, block, state);
        if (state >= GC_BLOCK_FIRST_CLASS &&
            space->partly_live[state - GC_BLOCK_FIRST_CLASS].head == block + 1)
            space->notes[block] = LISTED;
    }
}

void counting_sort_all(gc_cell_space *space, gc_mutator *self) {
    space->least_listed_bytes = 0;
    gc_cell_space_sort_all(space, self);
    memset(space->notes, 0, space->blocks.count);
    for (size_t i = 0; i < GC_CLASS_COUNT; i++)
        for (uint32_t link = space->partly_live[i].head; link; link = space->blocks.links[link - 1])
            space->notes[link - 1] = LISTED;
}

void counting_run_epoch(counting_heap *heap, gc_mutator *self) {
    gc_world_run(self, increment_task, NULL, GC_TASK_BRIEF);
    gc_world_run(self, adopt_task, heap, GC_TASK_BRIEF);
    gc_world_run(self, decrement_task, &heap->space, GC_TASK_BRIEF);
    find_dead_finalizable(heap);
    gc_cell_space_retire_runs(&heap->space);
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        counting_mutator *each = mutator_at(heap, i);
        sort_touched(&heap->space, &each->touched);
        heap->used_bytes -= each->freed_bytes;
        heap->counted_bytes += each->freed_bytes;
        each->freed_bytes = each->decrements.used_bytes = 0;
    }
    heap->epochs++;
}
