/* Coalesced reference counting on an Immix heap, after Zhao, Blackburn and McKinley. Threads
 * allocate in a nursery, and their barrier logs the first store to each mature slot. After a short
 * epoch the world stops: the logs are applied to the counts, and the young objects that this
 * reaches are copied to the mature space. Between pauses, what has lost its last reference is
 * freed.
 *
 * Counting frees no cycle, and nothing whose count is stuck. When room runs short, a trace finds
 * those between pauses too, and the pauses after it evacuate sparse blocks. Helpers on spare CPUs
 * do all work between pauses, and mutators do it in increments where there are none or they lag.
 *
 * Invariant: after a pause, an object's count is at least the number of slots and roots that refer
 * to it, and no mature slot holds a young object.
 *
 * If memory runs out first, the work is finished in one pause, of the kind `fallback`. */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/os.h"
#include "gc/core/world.h"

#include <string.h>

#define LEAST_SLICE_BYTES (2 * GC_MAX_MEDIUM_BYTES)
/* A thread's log may take this share of a pause, with the other threads' doing the same. */
#define LOG_SHARE 0.5
#define LAST_MARKING_SHARE 0.2
/* Batches are evacuated until a pause has taken this share of its goal. */
#define EVACUATION_SHARE 0.6
enum {
    /* A mutator looks at the work between pauses this often in an epoch. */
    BUFFERS_PER_EPOCH = 16,
    LEAST_LOG_ENTRIES = 256,
    /* Each pause frees this much itself, which is cheaper than waking a helper for it. */
    FIRST_FREEING_UNITS = 512,
    /* Under --stress a trace is always under way, is marked in this many epochs, and evacuates. */
    STRESS_EPOCHS_PER_TRACE = 2,
    STRESS_EVACUATED_FRACTION = 4,
};

enum { OPTION_PAUSE, OPTION_NURSERY };

static const gc_option options[] = {
    [OPTION_PAUSE] = {.name = "pause",
                      .type = GC_OPTION_TIME,
                      .help =
                          "The goal for the length of each pause, and of a mutator's increments",
                      .min = 50000,
                      .max = UINT64_C(1000000000),
                      .preset = 1000000},
    [OPTION_NURSERY] = {.name = "nursery",
                        .type = GC_OPTION_SIZE,
                        .help = "The most that a thread allocates between pauses (default: as gen)",
                        .min = LEAST_SLICE_BYTES,
                        .max = GC_KIB * GC_MIB,
                        .automatic = true},
    {0},
};

static size_t used_bytes(const rc_heap *heap) {
    return heap->promoted_bytes + heap->large_bytes - heap->counted_bytes - heap->traced_bytes;
}

static gc_usage usage(const gc_heap *base) {
    const rc_heap *heap = (const rc_heap *)base;
    size_t count = heap->space.blocks.count;
    return (gc_usage){.used_bytes = used_bytes(heap),
                      .usable_bytes =
                          (count - gc_min(count, heap->nursery.reserve_blocks)) * GC_BLOCK_BYTES,
                      .young_bytes = heap->nursery.bytes,
                      .allocated_old_bytes = heap->large_bytes};
}

/* The reserve and the blocks that a whole epoch sets aside are no part of the room. */
static size_t kept_blocks(const rc_heap *heap) {
    return heap->nursery.reserve_blocks + heap->nursery.bytes / GC_LEAST_FILL_BYTES + 1;
}

static rc_room room_of(const rc_heap *heap) {
    size_t count = heap->space.blocks.count, free_count = heap->space.blocks.free_count;
    size_t kept_bytes = kept_blocks(heap) * GC_BLOCK_BYTES;
    size_t bytes = count * GC_BLOCK_BYTES - used_bytes(heap);
    size_t block_bytes = free_count * GC_BLOCK_BYTES;
    return (rc_room){bytes - gc_min(bytes, kept_bytes),
                     block_bytes - gc_min(block_bytes, kept_bytes)};
}

static void begin_trace(rc_heap *heap, rc_mutator *self) {
    rc_room room = room_of(heap);
    /* Evacuation is to bring the free blocks to twice what is ample. */
    size_t ample_bytes = rc_pacer_ample_bytes(room);
    size_t wanted_bytes = room.block_bytes < ample_bytes ? 2 * ample_bytes - room.block_bytes : 0;
    if (heap->base.config.stress_bytes)
        wanted_bytes = used_bytes(heap) / STRESS_EVACUATED_FRACTION;
    rc_choose_batches(heap, gc_blocks_for(wanted_bytes));
    rc_pacer_begin_trace(&heap->pacer, room, used_bytes(heap));
    rc_begin_marking(heap, self);
}

static bool is_swept(const rc_heap *heap) {
    return heap->phase == RC_SWEEPING && heap->swept_blocks == heap->space.blocks.count;
}

static void end_sweep(rc_heap *heap) {
    heap->space.has_white = false;
    heap->phase = RC_EVACUATING;
    heap->traces++;
    rc_pacer_end_trace(&heap->pacer, room_of(heap));
}

/* Evacuation needs a pause with no older decrements left. It gives way to the next trace. */
static void evacuate_a_little(rc_heap *heap, rc_mutator *self, bool was_freed, uint64_t units) {
    uint64_t most_units = rc_pacer_units(&heap->pacer, EVACUATION_SHARE);
    bool gives_up = room_of(heap).bytes < heap->pacer.most.bytes / 2;
    for (bool is_first = true;
         heap->space.has_batches && (gives_up || (was_freed && (is_first || units < most_units)));
         is_first = false)
        units += rc_finish_batch(heap, self, gives_up);
    if (!heap->space.has_batches)
        heap->phase = RC_IDLE;
}

/* What had been finished when a pause began. */
typedef struct finished {
    bool is_freed, is_marked;
} finished;

/* What this pause made grey is marked before the mutators run. They could otherwise keep cutting a
 * chain just ahead of the marker, as in a queue, and the trace would never end. */
static void mark_the_last(rc_heap *heap, rc_mutator *self) {
    uint64_t units = 0, most_units = rc_pacer_units(&heap->pacer, LAST_MARKING_SHARE);
    while (units < most_units && !gc_backlog_is_done(&heap->grey))
        units += rc_mark_some(heap, self);
    rc_count_work(heap, units);
    rc_try_to_end_marking(heap, self);
}

/* Returns whether room is so short that mutators must free all that they can. */
static bool advance_trace(rc_heap *heap, rc_mutator *self, finished start, uint64_t units) {
    if (heap->phase == RC_MARKING && start.is_freed && start.is_marked)
        mark_the_last(heap, self);
    if (is_swept(heap)) {
        end_sweep(heap);
        gc_heap_keep_room(&heap->base);
    }
    if (heap->phase == RC_EVACUATING)
        evacuate_a_little(heap, self, start.is_freed, units);
    if (heap->phase != RC_IDLE)
        return heap->phase == RC_EVACUATING;
    rc_shortage shortage = rc_pacer_shortage(&heap->pacer, room_of(heap));
    if (shortage == RC_ROOM_IS_VERY_SHORT || (shortage == RC_ROOM_IS_SHORT && start.is_freed) ||
        heap->base.config.stress_bytes)
        begin_trace(heap, self);
    return shortage != RC_ROOM_IS_AMPLE;
}

static void finishing_task(gc_mutator *self, void *data, bool shared) {
    (void)shared;
    const rc_heap *heap = data;
    for (unsigned turns = 0; rc_work_a_little(self) || !gc_backlog_is_done(&heap->dying) ||
                             !gc_backlog_is_done(&heap->grey);)
        if (!heap->dying.bag.stocked && !heap->grey.bag.stocked)
            gc_os_spin(&turns);
}

/* Does all that is left of the decrements and the trace, in this pause. */
static void finish_work(rc_heap *heap, gc_mutator *mutator) {
    rc_mutator *self = (rc_mutator *)mutator;
    for (;;) {
        gc_world_run(mutator, finishing_task, heap, GC_TASK_LONG);
        if (heap->phase != RC_MARKING)
            break;
        rc_try_to_end_marking(heap, self);
    }
    if (is_swept(heap))
        end_sweep(heap);
    while (heap->space.has_batches)
        rc_finish_batch(heap, self, false);
    heap->phase = RC_IDLE;
}

static void reset_allocators(rc_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        rc_allocator_reset(&rc_mutator_at(heap, i)->allocator, &heap->space,
                           gc_mutator_at(&heap->base, i));
}

static gc_cycle_kind collect_in_full(rc_heap *heap, gc_mutator *self, gc_effort effort) {
    bool starved = heap->base.starved;
    heap->fell_back |= starved;
    finish_work(heap, self);
    reset_allocators(heap);
    if (effort == GC_EFFORT_FULL) {
        begin_trace(heap, (rc_mutator *)self);
        finish_work(heap, self);
    }
    if (effort != GC_EFFORT_UTMOST)
        return starved ? GC_CYCLE_FALLBACK : GC_CYCLE_MAJOR;
    heap->traced_bytes += used_bytes(heap) - rc_space_compact(&heap->space, self);
    rc_hold_moved_roots(heap);
    heap->pacer.most = room_of(heap);
    return starved ? GC_CYCLE_FULL_FALLBACK : GC_CYCLE_COMPACT;
}

static void size_epoch(rc_heap *heap) {
    unsigned threads = heap->base.config.threads;
    size_t slice_bytes = gc_max(rc_pacer_epoch_bytes(&heap->pacer) / threads, LEAST_SLICE_BYTES);
    gc_nursery_limit(&heap->nursery, slice_bytes, BUFFERS_PER_EPOCH);
    heap->most_entries = gc_max(rc_pacer_units(&heap->pacer, LOG_SHARE) / RC_ENTRY_UNITS / threads,
                                LEAST_LOG_ENTRIES);
    rc_space *space = &heap->space;
    size_t blocks_in_use = space->blocks.count - space->blocks.free_count;
    space->ample_blocks = kept_blocks(heap) +
                          rc_pacer_comfortable_bytes(&heap->pacer, room_of(heap)) / GC_BLOCK_BYTES;
    space->usual_hole_bytes = GC_BLOCK_BYTES - used_bytes(heap) / gc_max(blocks_in_use, 1);
}

/* Freeing is to outrun promotion, by less where that would take work from helpers. A trace moves on
 * even while the room does not shrink, by what an epoch allocates. */
static void plan_increments(rc_heap *heap, rc_tally last, bool is_short) {
    uint64_t units =
        heap->base.helpers ? last.units : gc_max(2 * last.units, rc_pacer_units(&heap->pacer, 1));
    heap->owed_units = is_short ? INT64_MAX : (int64_t)units;
    if (heap->phase != RC_MARKING)
        return;
    size_t step_bytes = heap->base.config.stress_bytes ? used_bytes(heap) / STRESS_EPOCHS_PER_TRACE
                                                       : heap->nursery.slice_limit_bytes;
    heap->first_due_bytes = heap->last_due_bytes;
    heap->last_due_bytes = gc_max(
        rc_pacer_due_bytes(&heap->pacer, room_of(heap), last.promoted_bytes + last.large_bytes),
        heap->first_due_bytes + step_bytes);
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    rc_heap *heap = (rc_heap *)self->heap;
    finished start = {gc_backlog_is_done(&heap->dying), gc_backlog_is_done(&heap->grey)};
    bool is_short = false;
    uint64_t start_ns = gc_heap_now_ns(self->heap);
    rc_tally epoch = rc_end_epoch(heap, self);
    start.is_freed &= epoch.overwritten == 0;
    rc_pacer_observe(&heap->pacer, epoch.young_bytes, epoch.units,
                     gc_heap_now_ns(self->heap) - start_ns);
    rc_pacer_observe_sizes(&heap->pacer, epoch.promoted_bytes, epoch.large_bytes);
    heap->promoted_bytes += epoch.promoted_bytes;
    heap->large_bytes += epoch.large_bytes;
    heap->entries += epoch.entries;
    heap->epochs++;

    gc_cycle_kind kind = GC_CYCLE_COUNT;
    if (effort > GC_EFFORT_USUAL || heap->base.starved) {
        kind = collect_in_full(heap, self, effort);
    } else {
        is_short = advance_trace(heap, (rc_mutator *)self, start, epoch.units);
        rc_count_work(heap, rc_free_some(heap, (rc_mutator *)self, FIRST_FREEING_UNITS));
    }
    size_epoch(heap);
    plan_increments(heap, epoch, is_short);
    return kind;
}

static void after_pause(gc_heap *base) {
    rc_heap *heap = (rc_heap *)base;
    heap->fallbacks += heap->fell_back;
    heap->fell_back = false;
    if (base->helpers > 0 && (heap->phase != RC_IDLE || !gc_backlog_is_done(&heap->dying)))
        gc_world_wake_helpers(base);
}

/* A helper that finds others holding all the work waits for them to return some. */
static bool work_beside(gc_mutator *helper) {
    const rc_heap *heap = (rc_heap *)helper->heap;
    if (rc_work_a_little(helper))
        return true;
    gc_os_spin(&(unsigned){0});
    return !gc_backlog_is_done(&heap->dying) || !gc_backlog_is_done(&heap->grey);
}

/* Work done while a thread has nothing else to do holds nothing up, so it is no interruption. */
static void idle(gc_mutator *mutator) {
    const rc_heap *heap = (rc_heap *)mutator->heap;
    if (heap->base.helpers > 0 || (heap->phase == RC_IDLE && gc_backlog_is_done(&heap->dying)))
        return;
    uint64_t start_ns = gc_heap_now_ns(&heap->base);
    if (rc_work_a_little(mutator))
        mutator->lazy_sweep_ns += gc_heap_now_ns(&heap->base) - start_ns;
}

static void init(gc_heap *base) {
    rc_heap *heap = (rc_heap *)base;
    gc_config *config = &base->config;
    uint64_t *slice_bytes = &config->options[OPTION_NURSERY].number;
    *slice_bytes = gc_round_up(
        gc_max(*slice_bytes ? *slice_bytes : gc_nursery_default_slice(config), LEAST_SLICE_BYTES),
        base->page_bytes);
    size_t young_bytes = *slice_bytes * config->threads;
    size_t beside_bytes = gc_nursery_footprint(base, young_bytes);
    /* Each thread may open a block of each class in a pause. Evacuation uses the same reserve. */
    heap->nursery.reserve_blocks =
        gc_max((size_t)RC_COPIED_CLASSES * config->threads, rc_evacuation_blocks(config));
    size_t least_bytes = beside_bytes + 2 * heap->nursery.reserve_blocks * GC_BLOCK_BYTES;
    if (least_bytes >= config->max_bytes)
        gc_fail(base, GC_OUT_OF_MEMORY,
                "the threads' nurseries and the reserve for promoting them fill the heap");
    base->size_bytes = gc_min(gc_max(base->size_bytes, 2 * least_bytes), config->max_bytes);
    base->has_tagged_slots = true;
    gc_nursery_init(&heap->nursery, base, young_bytes);
    gc_nursery_place(&heap->nursery, base, heap->nursery.base, young_bytes);
    rc_space_init(&heap->space, base, config->max_bytes - beside_bytes);
    heap->nursery.old = &heap->space.blocks;
    rc_pacer_init(&heap->pacer, config->options[OPTION_PAUSE].number, base->helpers > 0);
    pthread_mutex_init(&heap->listener_lock, NULL);
    pthread_mutex_init(&heap->batch_lock, NULL);
    heap->most_entries = LEAST_LOG_ENTRIES;
    for (unsigned i = 0; i < config->threads; i++)
        rc_restart_log(heap, rc_mutator_at(heap, i));
}

static void resize(gc_heap *base, size_t bytes) {
    rc_heap *heap = (rc_heap *)base;
    rc_space_resize(&heap->space, bytes - gc_nursery_footprint(base, heap->nursery.bytes));
    reset_allocators(heap);
    size_epoch(heap);
}

static void totals(gc_heap *base, gc_totals *out) {
    const rc_heap *heap = (const rc_heap *)base;
    const gc_statistic statistics[] = {
        {"epochs", heap->epochs, true},
        {"traces", heap->traces, true},
        {"fallbacks", heap->fallbacks, true},
        {"allocation_stalls", heap->stalls, true},
        {"promoted_bytes", heap->promoted_bytes, true},
        {"logged_slots", heap->entries, true},
        {"freed_by_counting_bytes", heap->counted_bytes, true},
        {"freed_by_tracing_bytes", heap->traced_bytes, true},
        {"evacuated_bytes", heap->evacuated_bytes, true},
        {"concurrent_cpu_ns", out->concurrent_ns, true},
    };
    memcpy(out->statistics, statistics, sizeof statistics);
}

static void destroy(gc_heap *base) {
    rc_heap *heap = (rc_heap *)base;
    for (unsigned i = 0; i < gc_mutator_records(base); i++) {
        rc_mutator *each = rc_mutator_at(heap, i);
        gc_buffer *buffers[] = {&each->log,         &each->held,   &each->released, &each->dying,
                                &each->overwritten, &each->arrays, &each->grey,     &each->slots};
        for (size_t b = 0; b < sizeof buffers / sizeof(gc_buffer *); b++)
            gc_buffer_free(buffers[b]);
    }
    for (size_t i = 0; i <= RC_MAX_BATCHES; i++)
        gc_buffer_free(&heap->batches[i].slots);
    gc_buffer_free(&heap->presumed_dead);
    gc_bag_free(&heap->dying.bag);
    gc_bag_free(&heap->grey.bag);
}

const gc_collector gc_rc_immix = {
    .name = "rc-immix",
    .help =
        "Reference counting in brief pauses on an Immix heap, with a concurrent trace for cycles",
    .options = options,
    .reclamation = GC_COUNTING,
    .heap_struct_bytes = sizeof(rc_heap),
    .mutator_struct_bytes = sizeof(rc_mutator),
    .init = init,
    .resize = resize,
    .allocate = rc_allocate,
    .collect = collect,
    .usage = usage,
    .work_beside = work_beside,
    .after_pause = after_pause,
    .idle = idle,
    .destroy = destroy,
    .totals = totals,
};
