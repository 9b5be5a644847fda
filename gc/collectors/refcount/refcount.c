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
#include "gc/collectors/refcount/state.h"
#include "gc/core/world.h"

/* Stores without allocation would grow the logs for ever, so this size requests a collection. */
#define FULL_LOG_BYTES GC_MIB
/* The slow path checks for the epoch's end this often. By default, that is once for each block. */
enum { LOOKS_PER_EPOCH = 16 };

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

/* However threads race, the exchange gives each overwritten reference to exactly one of them. */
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

/* Granted bytes are never fewer than allocated ones, and are quicker to read. */
static bool epoch_is_over(const gc_mutator *mutator) {
    uint64_t end_bytes = ((const counting_mutator *)mutator)->allocated_at_pause_bytes +
                         mutator->heap->config.options[OPTION_EPOCH].number;
    return mutator->granted_bytes >= end_bytes && gc_mutator_allocated_bytes(mutator) >= end_bytes;
}

/* A thread with a long run of each size could otherwise go far past the end of a short epoch. */
static void shorten_fast_path(const gc_mutator *mutator, gc_cell_run *run, size_t cell_bytes) {
    size_t step_bytes = mutator->heap->config.options[OPTION_EPOCH].number / LOOKS_PER_EPOCH;
    run->limit = run->cursor +
                 gc_min((size_t)(run->limit - run->cursor), step_bytes / cell_bytes * cell_bytes);
}

static gc_object *allocate(gc_mutator *mutator, size_t size) {
    counting_heap *heap = (counting_heap *)mutator->heap;
    counting_mutator *self = (counting_mutator *)mutator;
    if (epoch_is_over(mutator))
        return NULL;
    gc_cell_run *run =
        size > GC_MAX_CELL_BYTES ? NULL : &self->cells.cells.runs[gc_size_class(size)];
    bool starts_run = !run || run->cursor == run->end;
    gc_object *object = gc_cell_space_allocate(&heap->space, mutator, size);
    if (object && starts_run) {
        size_t step_bytes = gc_cell_physical_size(size);
        *(new_run *)gc_buffer_push(&heap->base, &self->new_runs, sizeof(new_run)) =
            (new_run){(char *)object, run ? run->end : (char *)object + step_bytes, step_bytes};
    }
    if (object && run)
        shorten_fast_path(mutator, run, gc_cell_size(size));
    return object;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    counting_heap *heap = (counting_heap *)self->heap;
    uint64_t allocated_bytes = self->heap->allocated_at_stop_bytes;
    heap->used_bytes += allocated_bytes - heap->allocated_at_pause_bytes;
    heap->allocated_at_pause_bytes = allocated_bytes;
    counting_run_epoch(heap, self);
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        mutator_at(heap, i)->allocated_at_pause_bytes =
            gc_mutator_allocated_bytes(gc_mutator_at(&heap->base, i));

    if (effort != GC_EFFORT_USUAL && heap->base.config.options[OPTION_CYCLES].number == CYCLES_ON) {
        counting_trace(heap, self);
        return GC_CYCLE_FULL;
    }
    /* This frees the listed blocks that have emptied, and poisons their cells. */
    if (effort != GC_EFFORT_USUAL || heap->base.config.verify)
        counting_sort_all(&heap->space, self);
    return GC_CYCLE_COUNT;
}

static void init(gc_heap *heap) {
    gc_cell_space_init(&((counting_heap *)heap)->space, heap, heap->config.max_bytes);
}

static void resize(gc_heap *heap, size_t bytes) {
    gc_cell_space_resize_under_mutators(&((counting_heap *)heap)->space, bytes);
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
