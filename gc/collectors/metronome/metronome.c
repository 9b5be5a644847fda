/* Metronome (Bacon, Cheng and Rajan, 2003): incremental mark-sweep over size classes, scheduled by
 * the clock. All of a cycle's work is done in quanta, which stop the world and are made of bounded
 * steps. Mutators look at the clock when they take new cells, and when they are idle.
 *
 * Invariant (Yuasa's snapshot): all that was reachable when the cycle began gets marked, since the
 * store barrier marks each reference that is overwritten; and all that is allocated meanwhile is
 * marked from the start. Objects move only in sweeps, and the read barrier follows them, so a
 * mutator never holds a stale reference.
 *
 * If memory runs out first, the rest of the cycle is done in one pause, of the kind `fallback`. */
#include "gc/collectors/metronome/state.h"

/* Reading the clock costs as much as allocating a few hundred bytes, so it is done this rarely. */
#define PACED_BYTES (16 * GC_KIB)
#define SPARSE_BYTES (GC_BLOCK_BYTES / 2)
#define SPARSE_AT_NEED_BYTES (GC_BLOCK_BYTES / 8 * 7)
#define MICROSECOND_NS UINT64_C(1000)
#define SECOND_NS UINT64_C(1000000000)

enum {
    OPTION_QUANTUM,
    OPTION_WINDOW,
    OPTION_UTILIZATION,
    OPTION_PACING,
    OPTION_WORK,
    OPTION_DEFRAG
};
enum { PACED_BY_TIME, PACED_BY_WORK };

static const gc_option options[] = {
    [OPTION_QUANTUM] = {.name = "quantum",
                        .type = GC_OPTION_TIME,
                        .help = "The longest that one pause is to last",
                        .min = MICROSECOND_NS,
                        .max = SECOND_NS,
                        .preset = 500 * MICROSECOND_NS},
    [OPTION_WINDOW] = {.name = "window",
                       .type = GC_OPTION_TIME,
                       .help = "The length of time over which `utilization` is to hold",
                       .min = 10 * MICROSECOND_NS,
                       .max = 10 * SECOND_NS,
                       .preset = 10000 * MICROSECOND_NS},
    [OPTION_UTILIZATION] = {.name = "utilization",
                            .type = GC_OPTION_SHARE,
                            .help = "The least share of any window that mutators are to have",
                            .min = GC_WHOLE_SHARE / 100,
                            .max = GC_WHOLE_SHARE - GC_WHOLE_SHARE / 100,
                            .preset = GC_WHOLE_SHARE - 3 * GC_WHOLE_SHARE / 10},
    [OPTION_PACING] = {.name = "pacing",
                       .type = GC_OPTION_CHOICE,
                       .help = "What brings on a quantum: the clock, or allocation",
                       .choices = (const char *const[]){"time", "work", NULL}},
    [OPTION_WORK] = {.name = "work",
                     .type = GC_OPTION_COUNT,
                     .help = "With pacing=work: the words visited for each word allocated",
                     .min = 1,
                     .max = 1024,
                     .preset = 1},
    [OPTION_DEFRAG] = {.name = "defrag",
                       .type = GC_OPTION_CHOICE,
                       .help = "Whether objects are moved out of sparse blocks",
                       .choices = (const char *const[]){"off", "on", NULL},
                       .preset = 1},
    {0},
};

static const char *why_ignored(const gc_config *config, unsigned option) {
    return option == OPTION_WORK && config->options[OPTION_PACING].number == PACED_BY_TIME
               ? "it needs pacing=work"
               : NULL;
}

static size_t usable_bytes(const metronome_heap *heap) {
    return heap->space.blocks.count * GC_BLOCK_BYTES;
}

static size_t room_bytes(const metronome_heap *heap) {
    ptrdiff_t bytes = atomic_load_explicit(&heap->room_bytes, memory_order_relaxed);
    return bytes > 0 ? (size_t)bytes : 0;
}

/* When object sizes shift, the swept cells are useless, and the free blocks run out first. */
static size_t room_at_this_mix(const metronome_heap *heap) {
    size_t room = room_bytes(heap), whole = metronome_whole_bytes(heap);
    if (whole >= heap->swept_whole_bytes)
        return room;
    size_t taken = heap->pacer.end.room_bytes - gc_min(heap->pacer.end.room_bytes, room);
    double per_whole_byte = (double)taken / (double)(heap->swept_whole_bytes - whole);
    return gc_min(room, gc_max(whole, (size_t)((double)whole * per_whole_byte)));
}

static void reckon_room(metronome_heap *heap) {
    heap->swept_whole_bytes = metronome_whole_bytes(heap);
    heap->room_bytes =
        (ptrdiff_t)metronome_free_bytes(heap) - (ptrdiff_t)metronome_stranded_bytes(heap);
}

static gc_usage usage(const gc_heap *base) {
    const metronome_heap *heap = (const metronome_heap *)base;
    return (gc_usage){.used_bytes = heap->used_bytes, .usable_bytes = usable_bytes(heap)};
}

/* Mutators */

static void pace(metronome_heap *heap, gc_mutator *self, size_t new_bytes) {
    uint64_t now_ns = gc_heap_now_ns(&heap->base);
    if (heap->phase == METRONOME_IDLE)
        atomic_fetch_sub_explicit(&heap->room_bytes, (ptrdiff_t)new_bytes, memory_order_relaxed);
    if ((heap->phase != METRONOME_IDLE ||
         pacer_cycle_is_due(&heap->pacer, now_ns, room_bytes(heap), room_at_this_mix(heap),
                            usable_bytes(heap))) &&
        pacer_quantum_is_due(&heap->pacer, now_ns, new_bytes))
        self->wants_collection = true;
}

/* A thread that allocates nothing has no reason to start a cycle. */
static void idle(gc_mutator *self) {
    metronome_heap *heap = (metronome_heap *)self->heap;
    if (heap->phase != METRONOME_IDLE)
        pace(heap, self, 0);
}

static gc_object *allocate_in_class(gc_mutator *mutator, size_t size) {
    metronome_heap *heap = (metronome_heap *)mutator->heap;
    metronome_mutator *self = (metronome_mutator *)mutator;
    size_t size_class = gc_class_for(size, self->cells.wants_bare_cell);
    const gc_cell_run *run = &self->cells.cells.runs[size_class];
    bool is_in_same_block = run->next_run != NULL;
    uint64_t granted_bytes = mutator->granted_bytes;
    gc_object *object;
    while (!(object = gc_cell_space_allocate(&heap->space, mutator, size)))
        if (!metronome_list_left_over(heap, size_class))
            return NULL;
    if (mutator->granted_bytes == granted_bytes)
        return object;
    if (!is_in_same_block)
        *metronome_note_of(heap, object) = heap->epoch;
    if (self->marking || *metronome_note_of(heap, object) != heap->epoch)
        gc_cell_space_paint(&heap->space, (char *)object, run->end, gc_cell_size(size), true);
    self->unpaced_bytes += mutator->granted_bytes - granted_bytes;
    self->demand_bytes[size_class] += mutator->granted_bytes - granted_bytes;
    if (self->unpaced_bytes >= PACED_BYTES && !heap->base.in_pause) {
        pace(heap, mutator, self->unpaced_bytes);
        self->unpaced_bytes = 0;
    }
    return object;
}

/* A bare object can fall back on an ordinary cell of its size, but only by the slow path. */
static gc_object *allocate(gc_mutator *mutator, size_t size) {
    gc_cell_mutator *self = (gc_cell_mutator *)mutator;
    gc_object *object = allocate_in_class(mutator, size);
    if (object || !self->wants_bare_cell)
        return object;
    self->wants_bare_cell = false;
    object = allocate_in_class(mutator, size);
    self->wants_bare_cell = true;
    return object;
}

/* Cycles */

static pacer_reading read_at(const metronome_heap *heap, uint64_t now_ns) {
    return (pacer_reading){now_ns, heap->base.work_words, heap->allocated_bytes, room_bytes(heap)};
}

static bool finish_marking(metronome_heap *heap, gc_mutator *self) {
    if (!metronome_mark(heap, self))
        return false;
    heap->live_bytes = 0;
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++) {
        metronome_mutator *each = metronome_mutator_at(heap, i);
        heap->live_bytes += each->marked_bytes;
        each->marked_bytes = 0;
        each->marking = false;
    }
    size_t black_bytes = heap->allocated_bytes - heap->pacer.start.allocated_bytes;
    heap->black_bytes += black_bytes;
    heap->used_bytes = heap->live_bytes + black_bytes;
    metronome_begin_sweep(heap, black_bytes);
    return true;
}

static bool (*const steps[])(metronome_heap *heap, gc_mutator *self) = {
    [METRONOME_IDLE] = metronome_take_snapshot,
    [METRONOME_MENDING_ROOTS] = metronome_mend_roots,
    [METRONOME_SHADING_ROOTS] = metronome_shade_roots,
    [METRONOME_MARKING] = metronome_mark,
    [METRONOME_FINDING_DEAD] = metronome_find_dead,
    [METRONOME_MARKING_DEAD] = finish_marking,
    [METRONOME_RETIRING_RUNS] = metronome_retire_runs,
    [METRONOME_SWEEPING] = metronome_sweep,
};

/* Takes one step, and more while the allowance lasts, but stops at the end of a cycle. */
static void work(metronome_heap *heap, gc_mutator *self, uint64_t start_ns, size_t sparse_bytes) {
    heap->sparse_bytes = heap->base.config.options[OPTION_DEFRAG].number ? sparse_bytes : 0;
    heap->keeps_shares = sparse_bytes != SPARSE_AT_NEED_BYTES;
    if (heap->phase == METRONOME_IDLE)
        pacer_begin_cycle(&heap->pacer, read_at(heap, start_ns));
    do {
        if (steps[heap->phase](heap, self)) {
            heap->phase = heap->phase == METRONOME_SWEEPING ? METRONOME_IDLE : heap->phase + 1;
            heap->thread = heap->index = 0;
        }
    } while (heap->phase != METRONOME_IDLE && metronome_may_go_on(heap));
    uint64_t end_ns = gc_heap_now_ns(&heap->base);
    pacer_charge(&heap->pacer, start_ns, end_ns);
    if (heap->phase != METRONOME_IDLE)
        return;
    reckon_room(heap);
    pacer_end_cycle(&heap->pacer, read_at(heap, end_ns), heap->live_bytes);
}

static gc_cycle_kind run_quantum(metronome_heap *heap, gc_mutator *self, uint64_t start_ns) {
    bool was_sweeping = heap->phase >= METRONOME_RETIRING_RUNS;
    heap->allowance = pacer_allow(&heap->pacer, start_ns, heap->base.work_words);
    work(heap, self, start_ns, SPARSE_BYTES);
    if (heap->phase == METRONOME_IDLE)
        return GC_CYCLE_LAST_QUANTUM;
    return was_sweeping ? GC_CYCLE_SWEEP_QUANTUM : GC_CYCLE_MARK_QUANTUM;
}

/* A second cycle may be needed, since the blocks that one cycle evacuates are freed by the next. */
static void collect_from_scratch(metronome_heap *heap, gc_mutator *self) {
    uint64_t moved_bytes = heap->moved_bytes;
    gc_cell_space_retire_runs(&heap->space);
    work(heap, self, gc_heap_now_ns(&heap->base), SPARSE_AT_NEED_BYTES);
    if (heap->moved_bytes > moved_bytes)
        work(heap, self, gc_heap_now_ns(&heap->base), 0);
}

static gc_cycle_kind run_to_the_end(metronome_heap *heap, gc_mutator *self, gc_effort effort,
                                    uint64_t start_ns) {
    heap->allowance = PACER_UNLIMITED;
    if (heap->phase != METRONOME_IDLE) {
        work(heap, self, start_ns, SPARSE_BYTES);
        if (effort == GC_EFFORT_USUAL &&
            !gc_heap_looks_too_small(&heap->base, usage(&heap->base), heap->live_bytes))
            return GC_CYCLE_FALLBACK;
    }
    collect_from_scratch(heap, self);
    return heap->base.starved ? GC_CYCLE_FULL_FALLBACK : GC_CYCLE_FULL;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    metronome_heap *heap = (metronome_heap *)self->heap;
    /* Under --verify the quantum starts now, since the verifier's time would use all of it. */
    uint64_t start_ns =
        heap->base.config.verify ? gc_heap_now_ns(&heap->base) : heap->base.pause_start_ns;
    uint64_t allocated_bytes = gc_heap_allocated_bytes(&heap->base);
    heap->used_bytes += allocated_bytes - heap->allocated_bytes;
    heap->allocated_bytes = allocated_bytes;
    gc_cycle_kind kind = effort == GC_EFFORT_USUAL && !heap->base.starved
                             ? run_quantum(heap, self, start_ns)
                             : run_to_the_end(heap, self, effort, start_ns);
    pacer_end_pause(&heap->pacer, start_ns, gc_heap_now_ns(&heap->base));
    return kind;
}

/* The heap */

/* The stacks are mapped in full, since growing one would be an unbounded step. A grey object takes
 * at least two words of heap, and a buffer maps twice what it is asked for. */
static void reserve_stacks(metronome_heap *heap) {
    const gc_config *config = &heap->base.config;
    gc_buffer_grow(&heap->base, &heap->grey, config->max_bytes / 4);
    gc_buffer_grow(&heap->base, &heap->snapshot, config->threads * sizeof(gc_ref) * GC_MAX_ROOTS);
}

static void init(gc_heap *base) {
    metronome_heap *heap = (metronome_heap *)base;
    const gc_setting *given = base->config.options;
    base->has_forwarding = base->has_arraylets = true;
    gc_cell_space_init(&heap->space, base, base->config.max_bytes);
    heap->space.swept_in_advance = true;
    pacer_init(&heap->pacer, given[OPTION_QUANTUM].number, given[OPTION_WINDOW].number,
               (double)given[OPTION_UTILIZATION].number / GC_WHOLE_SHARE,
               given[OPTION_PACING].number == PACED_BY_WORK ? given[OPTION_WORK].number : 0);
    pthread_mutex_init(&heap->grey_lock, NULL);
    pthread_mutex_init(&heap->left_over_lock, NULL);
    reserve_stacks(heap);
}

/* A resize always follows a complete cycle. */
static void resize(gc_heap *base, size_t bytes) {
    metronome_heap *heap = (metronome_heap *)base;
    gc_cell_space_resize_under_mutators(&heap->space, bytes);
    gc_cell_allocator_reset(&heap->copies, &heap->space, gc_mutator_at(base, 0));
    reckon_room(heap);
    heap->pacer.end.room_bytes = room_bytes(heap);
}

static void restart_statistics(gc_heap *base) {
    ((metronome_heap *)base)->pacer.promise.peak_live_bytes = 0;
}

static void totals(gc_heap *base, gc_totals *out) {
    const metronome_heap *heap = (const metronome_heap *)base;
    out->promise = heap->pacer.promise;
    out->statistics[0] = (gc_statistic){"allocated_black_bytes", heap->black_bytes, true};
    out->statistics[1] = (gc_statistic){"moved_bytes", heap->moved_bytes, true};
}

static void destroy(gc_heap *base) {
    gc_buffer_free(&((metronome_heap *)base)->grey);
    gc_buffer_free(&((metronome_heap *)base)->snapshot);
}

const gc_collector gc_metronome = {
    .name = "metronome",
    .help = "Marks, sweeps and defragments in short quanta, spread evenly by the clock",
    .options = options,
    .reclamation = GC_TRACING,
    .real_time = true,
    .heap_struct_bytes = sizeof(metronome_heap),
    .mutator_struct_bytes = sizeof(metronome_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .idle = idle,
    .restart_statistics = restart_statistics,
    .destroy = destroy,
    .buffered_bytes = gc_cell_buffered_bytes,
    .totals = totals,
    .why_ignored = why_ignored,
};
