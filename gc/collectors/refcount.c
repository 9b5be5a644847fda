/* Deferred reference counting over size classes, after Deutsch and Bobrow. Threads log the changes
 * that their stores make to counts. After each epoch of allocation the world stops: all increments
 * are applied, then all decrements, and what reaches zero is freed with all that only it held.
 * Handles are counted from one pause to the next, and a new object's slots in its first.
 *
 * Invariant: after a pause, an object's count is the number of references to it, unless it has
 * stuck at its limit; and its mark bit is set until it is freed.
 *
 * Counting frees no cycle, and nothing that is stuck. When the heap is full, a backup trace does,
 * and counts afresh. */
#include "gc/collectors/refcount.h"

#include "gc/mechanisms/cell_space.h"
#include "gc/mechanisms/tracer.h"

#include <string.h>

/* Flips at each backup trace, which so tells the counts that it has yet to start again. */
#define PARITY UINT64_C(4)
#define COUNT_ONE UINT64_C(8)
#define COUNT_BITS UINT64_C(0xf8)

/* Storing without allocating would grow the logs for ever. */
#define FULL_LOG_BYTES GC_MIB

/* A nearly full block would be swept in every epoch, for a few cells. */
#define LEAST_LISTED_BYTES (GC_BLOCK_BYTES / 4)

/* A block's notes. */
enum { TOUCHED = 1, LISTED = 2 };

enum { OPTION_CYCLES, OPTION_EPOCH };
enum { CYCLES_ON, CYCLES_OFF };
static const char *const cycle_modes[] = {"on", "off", NULL};

static const gc_option options[] = {
    [OPTION_CYCLES] = {.name = "cycles",
                       .type = GC_OPTION_CHOICE,
                       .help = "Whether a backup trace frees cycles, which otherwise leak",
                       .choices = cycle_modes},
    [OPTION_EPOCH] = {.name = "epoch",
                      .type = GC_OPTION_SIZE,
                      .help = "What a thread allocates before the counts are brought up to date",
                      .min = 32 * GC_KIB,
                      .max = 64 * GC_KIB * GC_MIB,
                      .preset = 512 * GC_KIB},
    {0},
};

/* Objects of this epoch, side by side. */
typedef struct new_run {
    char *start, *end;
    size_t step_bytes;
} new_run;

typedef struct counting_mutator {
    gc_cell_mutator cells;
    gc_buffer increments, decrements; /* of gc_ref */
    gc_buffer held;                   /* of gc_ref: counted until the next pause */
    gc_buffer new_runs;
    uint64_t granted_at_pause_bytes;

    gc_buffer touched; /* of size_t: the blocks that this thread is to sort */
    size_t freed_bytes;
} counting_mutator;

typedef struct counting_heap {
    gc_heap base;
    gc_cell_space space;
    uint64_t parity;
    size_t used_bytes;
    uint64_t allocated_at_pause_bytes;
    uint64_t epochs, traces, counted_bytes, traced_bytes;
} counting_heap;

static counting_mutator *mutator_at(const counting_heap *heap, size_t index) {
    return (counting_mutator *)gc_mutator_at(&heap->base, index);
}

/* Mutators */

/* The exchange gives each overwritten reference to one thread alone, however they race. */
void gc_store_counted(gc_mutator *mutator, gc_ref *slot, gc_ref value) {
    counting_mutator *self = (counting_mutator *)mutator;
    gc_ref old = {__atomic_exchange_n(&slot->object, value.object, __ATOMIC_ACQ_REL)};
    if (value.object)
        gc_buffer_push_ref(mutator->heap, &self->increments, value);
    if (old.object)
        gc_buffer_push_ref(mutator->heap, &self->decrements, old);
    if (GC_UNLIKELY(self->increments.used_bytes >= FULL_LOG_BYTES) && !mutator->wants_collection) {
        mutator->wants_collection = true;
        gc_world_arm(mutator);
    }
}

/* The list of finalizable objects holds a count of its own. */
static void count_finalizable(gc_mutator *mutator, gc_ref ref) {
    gc_buffer_push_ref(mutator->heap, &((counting_mutator *)mutator)->increments, ref);
}

static gc_object *allocate(gc_mutator *mutator, size_t size) {
    counting_heap *heap = (counting_heap *)mutator->heap;
    counting_mutator *self = (counting_mutator *)mutator;
    const gc_cell_run *run =
        size > GC_MAX_CELL_BYTES ? NULL : &self->cells.cells.runs[gc_size_class(size)];
    if (run && run->cursor != run->end)
        return gc_cell_space_allocate(&heap->space, mutator, size);
    if (mutator->granted_bytes - self->granted_at_pause_bytes >=
        heap->base.config.options[OPTION_EPOCH].number)
        return NULL;
    gc_object *object = gc_cell_space_allocate(&heap->space, mutator, size);
    if (object) {
        size_t step_bytes = gc_cell_physical_size(size);
        *(new_run *)gc_buffer_push(&heap->base, &self->new_runs, sizeof(new_run)) =
            (new_run){(char *)object, run ? run->end : (char *)object + step_bytes, step_bytes};
    }
    return object;
}

/* Counts. Relaxed: the end of each task publishes them. */

GC_INLINE bool change_header(gc_object *object, uint64_t *seen, uint64_t header, bool shared) {
    if (shared)
        return __atomic_compare_exchange_n(&object->header, seen, header, true, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED);
    object->header = header;
    return true;
}

GC_INLINE bool is_stuck(uint64_t header) {
    return (header & COUNT_BITS) == COUNT_BITS;
}

GC_INLINE void increment(const gc_ref *refs, size_t count, bool shared) {
    for (size_t i = 0; i < count; i++) {
        if (!refs[i].object)
            continue;
        uint64_t header = gc_header_of(refs[i].object);
        while (!is_stuck(header) &&
               !change_header(refs[i].object, &header, header + COUNT_ONE, shared))
            continue;
    }
}

GC_INLINE void touch(counting_mutator *self, gc_cell_space *space, const void *cell) {
    size_t block = gc_block_offset(&space->blocks, cell) / GC_BLOCK_BYTES;
    if (GC_UNLIKELY(!(__atomic_load_n(&space->notes[block], __ATOMIC_RELAXED) & TOUCHED)) &&
        !(__atomic_fetch_or(&space->notes[block], TOUCHED, __ATOMIC_RELAXED) & TOUCHED))
        *(size_t *)gc_buffer_push(space->heap, &self->touched, sizeof block) = block;
}

/* Its memory stays as it is until the pause sorts its block, so its slots can wait on the stack. */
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

/* An epoch, in three steps that each need the last to be complete */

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

static void hold_roots(counting_mutator *owner, bool shared) {
    gc_mutator *mutator = &owner->cells.base;
    hold(owner, mutator->roots, mutator->root_count);
    hold(owner, gc_buffer_refs(&mutator->dead), gc_buffer_ref_count(&mutator->dead));
    increment(gc_buffer_refs(&owner->held), gc_buffer_ref_count(&owner->held), shared);
}

GC_INLINE void apply_increments(counting_mutator *owner, bool shared) {
    gc_buffer_move(owner->cells.base.heap, &owner->decrements, &owner->held);
    hold_roots(owner, shared);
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

/* New objects are their owner's alone here. One that nothing refers to gets a count to lose. */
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

/* The list's count of a dead object lasts until the next pause. */
static void find_dead_finalizable(counting_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *owner = gc_mutator_at(&heap->base, i);
        size_t before = gc_buffer_ref_count(&owner->dead);
        if (gc_find_dead_of(owner, &(gc_tracing){.survivor = held_by_more_than_its_finalizer}))
            hold(mutator_at(heap, i), gc_buffer_refs(&owner->dead) + before,
                 gc_buffer_ref_count(&owner->dead) - before);
    }
}

/* A block that is in a list already is swept by whoever takes it, with its marks of that time. */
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

static void sort_all(gc_cell_space *space, gc_mutator *self) {
    space->least_listed_bytes = 0;
    gc_cell_space_sort_all(space, self);
    memset(space->notes, 0, space->blocks.count);
    for (size_t i = 0; i < GC_CLASS_COUNT; i++)
        for (uint32_t link = space->partly_live[i].head; link; link = space->blocks.links[link - 1])
            space->notes[link - 1] = LISTED;
}

static void run_epoch(counting_heap *heap, gc_mutator *self) {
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

/* The backup trace */

/* Roots are counted afterwards, since finalizers can make the trace visit them twice. */
GC_INLINE void recount(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    counting_heap *heap = data;
    gc_object *object = slot->object;
    if (!object)
        return;
    uint64_t one =
        (uintptr_t)slot - (uintptr_t)heap->base.memory < heap->base.carved_bytes ? COUNT_ONE : 0;
    uint64_t header = gc_header_of(object), recounted;
    bool first;
    do {
        first = (header & PARITY) != heap->parity;
        recounted =
            first ? ((header ^ PARITY) & ~COUNT_BITS) + one : header + (is_stuck(header) ? 0 : one);
    } while (!change_header(object, &header, recounted, shared));
    if (first) {
        gc_cell_space_mark(&heap->space, object, shared);
        gc_trace_push(self, object->slots, gc_header_slots(header));
    }
}

static void recount_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, recount, heap, NULL, shared);
}

static gc_object *survivor(void *heap, gc_object *object) {
    return gc_cell_space_survivor(&((counting_heap *)heap)->space, object);
}

/* Straight after an epoch. */
static void trace(counting_heap *heap, gc_mutator *self) {
    heap->parity ^= PARITY;
    gc_cell_space_clear_marks(&heap->space, self);
    gc_trace_heap(self, &(gc_tracing){recount_task, survivor, heap, GC_TASK_LONG, false});
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        const gc_buffer *finalizable = &gc_mutator_at(&heap->base, i)->finalizable;
        mutator_at(heap, i)->held.used_bytes = 0;
        hold_roots(mutator_at(heap, i), false);
        increment(gc_buffer_refs(finalizable), gc_buffer_ref_count(finalizable), false);
    }
    sort_all(&heap->space, self);
    heap->traced_bytes += heap->used_bytes - heap->space.live_bytes;
    heap->used_bytes = heap->space.live_bytes;
    heap->traces++;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    counting_heap *heap = (counting_heap *)self->heap;
    uint64_t allocated_bytes = gc_heap_allocated_bytes(self->heap);
    heap->used_bytes += allocated_bytes - heap->allocated_at_pause_bytes;
    heap->allocated_at_pause_bytes = allocated_bytes;
    run_epoch(heap, self);
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        mutator_at(heap, i)->granted_at_pause_bytes = gc_mutator_at(&heap->base, i)->granted_bytes;

    if (effort != GC_EFFORT_USUAL && heap->base.config.options[OPTION_CYCLES].number == CYCLES_ON) {
        trace(heap, self);
        return GC_CYCLE_FULL;
    }
    /* This frees the listed blocks that have emptied, and poisons their cells. */
    if (effort != GC_EFFORT_USUAL || heap->base.config.verify)
        sort_all(&heap->space, self);
    return GC_CYCLE_COUNT;
}

static void init(gc_heap *heap) {
    gc_cell_space_init(&((counting_heap *)heap)->space, heap, heap->config.max_bytes);
}

static void resize(gc_heap *heap, size_t bytes) {
    gc_cell_space_resize(&((counting_heap *)heap)->space, bytes);
    gc_cell_space_retire_runs(&((counting_heap *)heap)->space);
}

static gc_usage usage(const gc_heap *base) {
    const counting_heap *heap = (const counting_heap *)base;
    return (gc_usage){.used_bytes = heap->used_bytes,
                      .usable_bytes = heap->space.blocks.count * GC_BLOCK_BYTES};
}

static void totals(gc_heap *base, gc_totals *out) {
    const counting_heap *heap = (const counting_heap *)base;
    out->statistics[0] = (gc_statistic){"epochs", heap->epochs, true};
    out->statistics[1] = (gc_statistic){"backup_traces", heap->traces, true};
    out->statistics[2] = (gc_statistic){"freed_by_counting_bytes", heap->counted_bytes, true};
    out->statistics[3] = (gc_statistic){"freed_by_tracing_bytes", heap->traced_bytes, true};
}

static void destroy(gc_heap *heap) {
    for (unsigned i = 0; i < heap->config.threads; i++) {
        counting_mutator *each = mutator_at((counting_heap *)heap, i);
        gc_buffer_free(&each->increments);
        gc_buffer_free(&each->decrements);
        gc_buffer_free(&each->held);
        gc_buffer_free(&each->new_runs);
        gc_buffer_free(&each->touched);
    }
}

const gc_collector gc_refcount = {
    .name = "refcount",
    .help = "Deferred reference counting, with a backup trace for cycles",
    .options = options,
    .reclamation = GC_COUNTING,
    .heap_struct_bytes = sizeof(counting_heap),
    .mutator_struct_bytes = sizeof(counting_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .finalizable = count_finalizable,
    .destroy = destroy,
    .buffered_bytes = gc_cell_buffered_bytes,
    .totals = totals,
};
