/* Concurrent mark-sweep over size classes. A short pause marks what the roots hold; the helper
 * threads mark the rest while mutators run; a second short pause ends the marking; and the
 * helpers sweep. Mutators run the pauses, and sweep too if they would otherwise have to wait.
 *
 * Invariant (Yuasa's snapshot): all that was reachable when marking began gets marked, since the
 * barrier marks each reference that is overwritten; and all that is allocated meanwhile is marked
 * from the start. So what dies during a cycle is freed by the next.
 *
 * If memory runs out first, the rest of the cycle is done in one pause, of the kind `fallback`. */
#include "gc/collectors/concurrent.h"

#include "gc/core/os.h"
#include "gc/mechanisms/cell_space.h"
#include "gc/mechanisms/tracer.h"

#include <string.h>

enum {
    /* A marker checks for a pause request after this many slots, or about 20 us. */
    SLICE_SLOTS = 2048,
    SWEEP_BATCH_BLOCKS = 32,
    /* Threads hand work over, and borrow it, in this many ranges at a time. */
    HANDOVER_RANGES = 256,
    /* If a remark pause can't finish within this many slots, concurrent marking resumes. */
    REMARK_SLOTS = 16384,
    LEAST_RUNWAY_FRACTION = 8,
};
#define REPORT_BYTES (64 * GC_KIB)

enum { OPTION_START };

static const gc_option options[] = {
    [OPTION_START] = {.name = "start",
                      .type = GC_OPTION_COUNT,
                      .help = "Percent of the heap in use at which a cycle starts (default: from "
                              "what was allocated during the last)",
                      .min = 1,
                      .max = 100,
                      .automatic = true},
    {0},
};

typedef enum { IDLE, MARKING, SWEEPING } phase;

typedef struct concurrent_heap {
    gc_heap base;
    gc_cell_space space; /* its notes are the blocks' states when marking ended */
    _Atomic phase phase;

    gc_backlog grey; /* of gc_slot_range: what is marked, and not yet scanned */

    size_t sweep_blocks;
    _Atomic size_t claimed_blocks, swept_blocks;

    size_t used_bytes, live_bytes, runway_bytes;
    uint64_t allocated_at_pause_bytes, allocated_at_start_bytes;
    _Atomic ptrdiff_t bytes_until_start;
    bool fell_back; /* in this pause */
    uint64_t concurrent_cycles, fallbacks, floating_bytes;
} concurrent_heap;

static gc_snapshot_mutator *mutator_at(const concurrent_heap *heap, size_t index) {
    return (gc_snapshot_mutator *)gc_mutator_at(&heap->base, index);
}

static size_t usable_bytes(const concurrent_heap *heap) {
    return heap->space.blocks.count * GC_BLOCK_BYTES;
}

/* Marking */

GC_INLINE void shade(gc_mutator *self, gc_cell_space *space, gc_object *object, bool shared) {
    if (!gc_cell_space_mark(space, object, shared))
        return;
    uint64_t header = object->header;
    ((gc_snapshot_mutator *)self)->marked_bytes += gc_cell_physical_size(gc_header_size(header));
    gc_trace_push(self, object->slots, gc_header_slots(header));
}

GC_INLINE void mark(gc_mutator *self, void *space, gc_ref *slot, bool shared) {
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_ACQUIRE);
    if (object)
        shade(self, space, object, shared);
}

void gc_shade(gc_mutator *mutator, gc_object *object) {
    concurrent_heap *heap = (concurrent_heap *)mutator->heap;
    shade(mutator, &heap->space, object, true);
    if (GC_UNLIKELY(mutator->work.used_bytes >= HANDOVER_RANGES * sizeof(gc_slot_range)))
        gc_backlog_return(&heap->grey, mutator, &mutator->work, 0);
}

static size_t borrow_grey(concurrent_heap *heap, gc_mutator *self, size_t most_ranges) {
    return gc_bag_take(&heap->grey.bag, self, &self->work, sizeof(gc_slot_range), most_ranges);
}

/* Marks about `slots` slots. Returns false if it ran out of work first. */
static bool mark_slots(concurrent_heap *heap, gc_mutator *self, size_t slots) {
    size_t done = 0, borrowed_bytes = 0;
    while (done < slots) {
        if (self->work.used_bytes == 0)
            borrowed_bytes += borrow_grey(heap, self, HANDOVER_RANGES);
        if (self->work.used_bytes == 0)
            break;
        done += 1 + gc_trace_step(self, mark, &heap->space, true);
    }
    gc_backlog_return(&heap->grey, self, &self->work, borrowed_bytes);
    return done >= slots;
}

static void mark_task(gc_mutator *self, void *space, bool shared) {
    gc_trace(self, mark, space, NULL, shared);
}

/* Sweeping */

/* Returns false if no blocks were left to claim. */
static bool sweep_batch(concurrent_heap *heap) {
    size_t first = atomic_fetch_add(&heap->claimed_blocks, SWEEP_BATCH_BLOCKS);
    if (first >= heap->sweep_blocks)
        return false;
    size_t count = gc_min(SWEEP_BATCH_BLOCKS, heap->sweep_blocks - first);
    for (size_t block = first; block < first + count; block++)
        gc_cell_space_sort(&heap->space, block, heap->space.notes[block]);
    if (atomic_fetch_add(&heap->swept_blocks, count) + count == heap->sweep_blocks)
        heap->phase = IDLE;
    return true;
}

/* Sweeps a batch or, if others have the last ones, waits for them. */
static void help_sweep(concurrent_heap *heap) {
    if (sweep_batch(heap))
        return;
    for (unsigned turns = 0; heap->phase == SWEEPING;)
        gc_os_spin(&turns);
}

/* The helpers */

static bool work_beside(gc_mutator *helper) {
    concurrent_heap *heap = (concurrent_heap *)helper->heap;
    phase now = heap->phase;
    if (now != MARKING)
        return now == SWEEPING && sweep_batch(heap);
    bool goes_on = mark_slots(heap, helper, SLICE_SLOTS);
    if (goes_on && heap->base.helpers > 1 &&
        heap->grey.pending_bytes > heap->base.helpers * sizeof(gc_slot_range))
        gc_world_wake_helpers(&heap->base);
    if (!goes_on && gc_backlog_is_done(&heap->grey))
        gc_world_request(&heap->base);
    return goes_on;
}

/* Helpers wake after the pause, which one could lengthen by taking a mutator's CPU. */
static void after_pause(gc_heap *base) {
    concurrent_heap *heap = (concurrent_heap *)base;
    heap->fallbacks += heap->fell_back;
    heap->fell_back = false;
    gc_world_wake_helpers(base);
}

/* Allocation */

static void blacken(concurrent_heap *heap, gc_snapshot_mutator *self, gc_object *object,
                    size_t size) {
    if (size > GC_MAX_CELL_BYTES)
        gc_cell_space_mark(&heap->space, object, true);
    else
        gc_cell_space_paint(&heap->space, (char *)object,
                            self->cells.cells.runs[gc_size_class(size)].end, gc_cell_size(size),
                            true);
}

static void report_allocation(concurrent_heap *heap, gc_snapshot_mutator *self) {
    uint64_t bytes = self->cells.base.granted_bytes - self->reported_bytes;
    if (bytes < REPORT_BYTES)
        return;
    self->reported_bytes += bytes;
    if (atomic_fetch_sub(&heap->bytes_until_start, (ptrdiff_t)bytes) <= (ptrdiff_t)bytes &&
        heap->phase == IDLE && !heap->base.pause_wanted)
        gc_world_request(&heap->base);
}

static gc_object *allocate(gc_mutator *mutator, size_t size) {
    concurrent_heap *heap = (concurrent_heap *)mutator->heap;
    gc_snapshot_mutator *self = (gc_snapshot_mutator *)mutator;
    uint64_t granted_bytes = mutator->granted_bytes;
    gc_object *object;
    for (;;) {
        bool sweeping = heap->phase == SWEEPING;
        if ((object = gc_cell_space_allocate(&heap->space, mutator, size)) || !sweeping)
            break;
        uint64_t start_ns = gc_os_now_ns();
        help_sweep(heap);
        mutator->lazy_sweep_ns += heap->base.in_pause ? 0 : gc_os_now_ns() - start_ns;
    }
    if (mutator->granted_bytes != granted_bytes) {
        if (self->marking)
            blacken(heap, self, object, size);
        report_allocation(heap, self);
    }
    return object;
}

/* Pauses */

/* The cells that mutators have been given, and not yet used, are black while marking lasts. */
static void set_marking(concurrent_heap *heap, bool marking) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_snapshot_mutator *each = mutator_at(heap, i);
        each->marking = marking;
        for (size_t size_class = 0; size_class < GC_CLASS_COUNT; size_class++) {
            const gc_cell_run *run = &each->cells.cells.runs[size_class];
            if (run->cursor != run->end)
                gc_cell_space_paint(&heap->space, run->cursor, run->end,
                                    gc_class_cell_size(size_class), marking);
        }
    }
}

static void hand_over_all(concurrent_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *each = gc_mutator_at(&heap->base, i);
        gc_backlog_return(&heap->grey, each, &each->work, 0);
    }
}

static void take_all_grey(concurrent_heap *heap, gc_mutator *self) {
    hand_over_all(heap);
    while (borrow_grey(heap, self, SIZE_MAX) > 0)
        continue;
    heap->grey.pending_bytes = 0;
}

static size_t take_marked_bytes(concurrent_heap *heap) {
    size_t bytes = 0;
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++) {
        bytes += mutator_at(heap, i)->marked_bytes;
        mutator_at(heap, i)->marked_bytes = 0;
    }
    return bytes;
}

/* The runway is the free memory at a cycle's start. Over half the room would gain nothing, since a
 * cycle never frees what is allocated during it. */
static void schedule_start(concurrent_heap *heap) {
    size_t usable = usable_bytes(heap), room = usable - gc_min(usable, heap->live_bytes);
    uint64_t percent = heap->base.config.options[OPTION_START].number;
    size_t runway = gc_min(gc_max(heap->runway_bytes, room / LEAST_RUNWAY_FRACTION), room / 2);
    size_t start_bytes = percent ? usable / 100 * percent : usable - runway;
    heap->bytes_until_start = (ptrdiff_t)start_bytes - (ptrdiff_t)heap->used_bytes;
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        mutator_at(heap, i)->reported_bytes = gc_mutator_at(&heap->base, i)->granted_bytes;
}

static void shade_roots(concurrent_heap *heap, gc_mutator *owner, gc_ref *roots, size_t count) {
    for (size_t i = 0; i < count; i++)
        mark(owner, &heap->space, roots + i, false);
}

static void begin_marking(concurrent_heap *heap) {
    while (heap->phase == SWEEPING)
        help_sweep(heap);
    set_marking(heap, true);
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *owner = gc_mutator_at(&heap->base, i);
        shade_roots(heap, owner, owner->roots, owner->root_count);
        shade_roots(heap, owner, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    }
    hand_over_all(heap);
    heap->allocated_at_start_bytes = heap->allocated_at_pause_bytes;
    heap->phase = MARKING;
}

static void end_marking(concurrent_heap *heap, gc_mutator *self, gc_task_length length) {
    gc_cell_space *space = &heap->space;
    gc_trace_heap(self, &(gc_tracing){mark_task, gc_cell_space_survivor, space, length, false});
    set_marking(heap, false);
    gc_cell_space_retire_runs(space);
    gc_cell_space_forget_lists(space);
    memcpy(space->notes, space->blocks.states, space->blocks.count);
    heap->sweep_blocks = space->blocks.count;
    heap->claimed_blocks = 0;
    heap->swept_blocks = 0;
    heap->phase = SWEEPING;

    size_t black_bytes = heap->allocated_at_pause_bytes - heap->allocated_at_start_bytes;
    heap->floating_bytes += black_bytes;
    heap->live_bytes = take_marked_bytes(heap);
    heap->used_bytes = heap->live_bytes + black_bytes;
    /* The next runway is twice what this cycle allocated, but shrinks by a quarter at most. */
    heap->runway_bytes = gc_max(2 * black_bytes, heap->runway_bytes - heap->runway_bytes / 4);
    schedule_start(heap);
}

static void collect_from_scratch(concurrent_heap *heap, gc_mutator *self) {
    take_all_grey(heap, self);
    self->work.used_bytes = 0;
    take_marked_bytes(heap);
    set_marking(heap, false);
    gc_cell_space_retire_runs(&heap->space);
    gc_cell_space_collect(&heap->space, self);
    heap->used_bytes = heap->live_bytes = heap->space.live_bytes;
    heap->phase = IDLE;
    schedule_start(heap);
}

static gc_usage usage(const gc_heap *base) {
    const concurrent_heap *heap = (const concurrent_heap *)base;
    return (gc_usage){.used_bytes = heap->used_bytes, .usable_bytes = usable_bytes(heap)};
}

static gc_cycle_kind advance(concurrent_heap *heap, gc_mutator *self, gc_effort effort) {
    bool starved = heap->base.starved;
    if (starved)
        heap->runway_bytes = usable_bytes(heap);
    if (effort != GC_EFFORT_USUAL || (starved && heap->phase != MARKING)) {
        collect_from_scratch(heap, self);
        return starved ? GC_CYCLE_FULL_FALLBACK : GC_CYCLE_FULL;
    }
    if (heap->phase != MARKING) {
        begin_marking(heap);
        return GC_CYCLE_INITIAL_MARK;
    }
    hand_over_all(heap);
    if (!starved && mark_slots(heap, self, REMARK_SLOTS))
        return GC_CYCLE_FLUSH;
    take_all_grey(heap, self);
    end_marking(heap, self, starved ? GC_TASK_LONG : GC_TASK_BRIEF);
    if (!starved)
        return GC_CYCLE_REMARK;
    if (!gc_heap_looks_too_small(&heap->base, usage(&heap->base), heap->live_bytes))
        return GC_CYCLE_FALLBACK;
    collect_from_scratch(heap, self);
    return GC_CYCLE_FULL_FALLBACK;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    concurrent_heap *heap = (concurrent_heap *)self->heap;
    heap->base.pause_wanted = false;
    uint64_t allocated_bytes = self->heap->allocated_at_stop_bytes;
    heap->used_bytes += allocated_bytes - heap->allocated_at_pause_bytes;
    heap->allocated_at_pause_bytes = allocated_bytes;
    gc_cycle_kind kind = advance(heap, self, effort);
    heap->concurrent_cycles += kind == GC_CYCLE_REMARK;
    heap->fell_back |= gc_cycle_is_fallback(kind);
    return kind;
}

static void init(gc_heap *base) {
    concurrent_heap *heap = (concurrent_heap *)base;
    gc_cell_space_init(&heap->space, base, base->config.max_bytes);
    heap->space.swept_in_advance = true;
    heap->runway_bytes = base->config.max_bytes;
}

/* A resize follows a complete cycle, so no marking is under way. */
static void resize(gc_heap *base, size_t bytes) {
    concurrent_heap *heap = (concurrent_heap *)base;
    gc_cell_space_resize_under_mutators(&heap->space, bytes);
    schedule_start(heap);
}

static void totals(gc_heap *base, gc_totals *out) {
    const concurrent_heap *heap = (const concurrent_heap *)base;
    out->statistics[0] = (gc_statistic){"concurrent_cycles", heap->concurrent_cycles, true};
    out->statistics[1] = (gc_statistic){"fallbacks", heap->fallbacks, true};
    out->statistics[2] = (gc_statistic){"allocated_black_bytes", heap->floating_bytes, true};
    out->statistics[3] = (gc_statistic){"concurrent_cpu_ns", out->concurrent_ns, true};
}

static void destroy(gc_heap *base) {
    gc_bag_free(&((concurrent_heap *)base)->grey.bag);
}

const gc_collector gc_concurrent = {
    .name = "concurrent",
    .help = "Marks and sweeps on threads of its own, behind a snapshot barrier",
    .options = options,
    .reclamation = GC_TRACING,
    .concurrent = true,
    .heap_struct_bytes = sizeof(concurrent_heap),
    .mutator_struct_bytes = sizeof(gc_snapshot_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .work_beside = work_beside,
    .after_pause = after_pause,
    .destroy = destroy,
    .buffered_bytes = gc_cell_buffered_bytes,
    .totals = totals,
};
