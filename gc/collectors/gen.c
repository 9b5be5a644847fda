/* A generational collector. Each thread bump-allocates in a cache-sized slice of the nursery. When
 * one is full the world stops, and every thread promotes the survivors that it can reach into a
 * line-and-block old space. When that runs short of free blocks, the same pause goes on to mark it
 * in place or, if it is fragmented, to compact it. While so much survives that copying it costs
 * more than the nursery saves, threads bypass the nursery from one major collection to another.
 *
 * Invariants, whenever the nursery is in use: every old slot that holds a young object is in a
 * remembered set, which the write barrier sees to; and enough blocks are free to promote all of the
 * nursery, so that a minor collection can't fail half way. */
#include "gc/mechanisms/copy.h"
#include "gc/mechanisms/large_space.h"
#include "gc/mechanisms/nursery.h"
#include "gc/mechanisms/remembered_set.h"
#include "gc/mechanisms/survival.h"
#include "gc/mechanisms/tracer.h"

/* A slice is the size of the L2 cache, between these. Below the first, the fixed cost of a pause
 * outweighs the misses saved; above the second, that cost is already small. */
#define MIN_DEFAULT_SLICE_BYTES (512 * GC_KIB)
#define MAX_DEFAULT_SLICE_BYTES GC_MIB
#define MIN_SLICE_BYTES (2 * GC_MAX_MEDIUM_BYTES)
enum {
    /* With its reserve, the nursery takes more than twice its size from a small heap. */
    MAX_DEFAULT_NURSERY_FRACTION = 8,
    /* Young large objects may take this many nurseries' worth before a minor collection. */
    YOUNG_LARGE_NURSERIES = 8,
    /* Marking in place is good enough while it finds this fraction of the room that compacting
     * last did, and while promotion can use this fraction of what it finds. */
    LEAST_FOUND_FRACTION = 6,
    LEAST_USED_FRACTION = 4,
    /* A major collection starts while up to this fraction of the room is still in free blocks.
     * Where it frees only lines, those blocks are what spares it from compacting. */
    SLACK_FRACTION = 16,
    SCATTER_FRACTION = 3,
    COMPACTIONS_AFTER_SCATTER = 15,
};

enum { OPTION_NURSERY, OPTION_BYPASS };
enum { BYPASS_AUTO, BYPASS_OFF };
static const char *const bypass_modes[] = {"auto", "off", NULL};

static const gc_option options[] = {
    [OPTION_NURSERY] = {.name = "nursery",
                        .type = GC_OPTION_SIZE,
                        .help = "Nursery size for each thread (default: the L2 cache, from "
                                "512K to 1M, and at most an eighth of the heap in all)",
                        .min = MIN_SLICE_BYTES,
                        .max = 64 * GC_KIB * GC_MIB,
                        .automatic = true},
    [OPTION_BYPASS] = {.name = "bypass",
                       .type = GC_OPTION_CHOICE,
                       .help =
                           "Whether to allocate in the old space while many young objects survive",
                       .choices = bypass_modes},
    {0},
};

typedef struct gen_mutator {
    gc_remembering_mutator remembering;
    gc_line_allocator old;
    size_t promoted_bytes; /* in this collection */
} gen_mutator;

typedef struct gen_heap {
    gc_heap base;
    gc_nursery nursery;
    gc_line_space old;
    gc_large_space large;
    size_t young_footprint_bytes, reserve_blocks;
    gc_survival survival;
    bool bypassing;
    unsigned compactions_due; /* of the next major collections that end a bypass */
    uint64_t allocated_at_cycle_bytes;

    size_t old_bytes;             /* in use: an upper bound on what is live */
    size_t old_after_major_bytes; /* the same, when the old space was last collected */
    size_t old_after_compaction_bytes;
    uint64_t cycles[GC_CYCLE_FULL], promoted_bytes, bypassed_bytes;
} gen_heap;

static gen_mutator *mutator_at(gen_heap *heap, unsigned index) {
    return (gen_mutator *)gc_mutator_at(&heap->base, index);
}

static size_t choose_slice_bytes(const gc_heap *heap) {
    const gc_config *config = &heap->config;
    size_t bytes = config->options[OPTION_NURSERY].number;
    if (bytes == 0) {
        bytes = gc_max(config->cache_bytes, MIN_DEFAULT_SLICE_BYTES);
        bytes = gc_min(bytes, MAX_DEFAULT_SLICE_BYTES);
        bytes = gc_min(bytes, config->min_bytes / MAX_DEFAULT_NURSERY_FRACTION / config->threads);
    }
    return gc_round_up(gc_max(bytes, MIN_SLICE_BYTES), heap->page_bytes);
}

static void init(gc_heap *base) {
    gen_heap *heap = (gen_heap *)base;
    size_t slice_bytes = choose_slice_bytes(base);
    base->config.options[OPTION_NURSERY].number = slice_bytes;
    heap->young_footprint_bytes = gc_nursery_footprint(base, slice_bytes);
    if (heap->young_footprint_bytes >= base->config.max_bytes)
        gc_fail(base, GC_OUT_OF_MEMORY, "the nursery alone is larger than the heap");
    gc_nursery_init(&heap->nursery, base, slice_bytes);
    gc_line_space_init(&heap->old, base, base->config.max_bytes - heap->young_footprint_bytes);
    heap->large.blocks = &heap->old.blocks;
    heap->reserve_blocks = gc_line_space_worst_blocks(heap->nursery.bytes, base->config.threads);
    if (heap->young_footprint_bytes + heap->reserve_blocks * GC_BLOCK_BYTES >=
        base->config.max_bytes)
        gc_fail(base, GC_OUT_OF_MEMORY,
                "the threads' nurseries and the reserve for promoting them fill the heap");
    /* A heap that may grow starts with room for the nursery, its reserve, and as much again. */
    size_t least_bytes = heap->young_footprint_bytes + 2 * heap->reserve_blocks * GC_BLOCK_BYTES;
    base->size_bytes = gc_max(base->size_bytes, gc_min(least_bytes, base->config.max_bytes));
}

static size_t usable_bytes(const gen_heap *heap) {
    size_t count = heap->old.blocks.count;
    return (count - gc_min(count, heap->reserve_blocks)) * GC_BLOCK_BYTES;
}

static size_t room_above(const gen_heap *heap, size_t used_bytes) {
    return usable_bytes(heap) - gc_min(usable_bytes(heap), used_bytes);
}

static size_t free_blocks(const gen_heap *heap) {
    return atomic_load(&heap->old.blocks.free_count);
}

static void schedule_major(gen_heap *heap) {
    size_t room_blocks = room_above(heap, heap->old_bytes) / GC_BLOCK_BYTES;
    size_t slack_blocks = gc_min(heap->reserve_blocks, room_blocks / SLACK_FRACTION);
    heap->old.last_resort_blocks = gc_max(
        heap->reserve_blocks, gc_min(free_blocks(heap), heap->reserve_blocks + slack_blocks));
}

static void reset_allocators(gen_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        gc_line_allocator_reset(&mutator_at(heap, i)->old, &heap->old,
                                gc_mutator_at(&heap->base, i));
}

static void resize(gc_heap *base, size_t bytes) {
    gen_heap *heap = (gen_heap *)base;
    gc_line_space_resize(&heap->old, base, bytes - heap->young_footprint_bytes);
    reset_allocators(heap);
    schedule_major(heap);
}

static bool has_reserve(const gen_heap *heap) {
    return free_blocks(heap) >= heap->reserve_blocks;
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    gen_heap *heap = (gen_heap *)self->heap;
    if (size > GC_MAX_MEDIUM_BYTES) {
        if (!heap->bypassing &&
            atomic_load(&heap->large.young_bytes) > YOUNG_LARGE_NURSERIES * heap->nursery.bytes)
            return NULL;
        return gc_large_space_allocate(&heap->large, self, size, heap->reserve_blocks,
                                       !heap->bypassing);
    }
    if (heap->bypassing)
        return gc_line_space_allocate(&heap->old, &((gen_mutator *)self)->old, self, size);
    return has_reserve(heap) ? gc_nursery_allocate(&heap->nursery, self, size) : NULL;
}

/* Of the threads that reach one object at once, the first to forward it copies it. Relaxed:
 * the others need only the copy's address, and the end of the task publishes its contents. */
GC_INLINE gc_object *promote(gen_heap *heap, gen_mutator *self, gc_object *object, bool shared) {
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_RELAXED);
    if (header & GC_HEADER_FORWARDED)
        return gc_forwardee(header);
    size_t size = gc_header_size(header);
    size_t slots = gc_header_slots(header);
    gc_hole *hole = gc_line_space_hole_for(&heap->old, &self->old, size, slots == 0);
    gc_object *copy = (gc_object *)hole->cursor;
    if (!shared)
        object->header = gc_forwarding_header(copy);
    else if (!__atomic_compare_exchange_n(&object->header, &header, gc_forwarding_header(copy),
                                          false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        return gc_forwardee(header);
    hole->cursor += size;
    self->promoted_bytes += size;
    copy->header = header | GC_HEADER_OLD;
    gc_copy_body(copy, object, size);
    gc_trace_push(&self->remembering.base, copy->slots, slots);
    return copy;
}

static void promote_large(gen_mutator *self, gc_object *object) {
    object->header |= GC_HEADER_OLD;
    self->promoted_bytes += gc_large_size(gc_header_size(object->header));
    gc_trace_push(&self->remembering.base, object->slots, gc_header_slots(object->header));
}

/* A slot may be remembered twice, and so be visited by two threads, which write the same value. */
GC_INLINE void evacuate(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    gen_heap *heap = data;
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_RELAXED);
    if (gc_nursery_holds(&heap->nursery, object))
        __atomic_store_n(&slot->object, promote(heap, (gen_mutator *)self, object, shared),
                         __ATOMIC_RELAXED);
    else if (object && GC_UNLIKELY(gc_large_space_promote(&heap->large, object)))
        promote_large((gen_mutator *)self, object);
}

static void evacuate_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, evacuate, heap, gc_trace_remembered, shared);
}

static void collect_young(gen_heap *heap, gc_mutator *self, size_t new_bytes) {
    gc_world_run(self, evacuate_task, heap, GC_TASK_BRIEF);
    size_t promoted_bytes = 0;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        promoted_bytes += mutator_at(heap, i)->promoted_bytes;
        mutator_at(heap, i)->promoted_bytes = 0;
    }
    heap->old_bytes += promoted_bytes;
    heap->promoted_bytes += promoted_bytes;
    gc_survival_observe(&heap->survival, new_bytes, promoted_bytes, usable_bytes(heap));
    gc_nursery_empty(&heap->nursery, &heap->base);
    gc_large_space_free_young(&heap->large, &heap->base);
}

static void set_bypassing(gen_heap *heap, bool bypassing) {
    heap->bypassing = bypassing;
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        mutator_at(heap, i)->remembering.dormant = bypassing;
}

/* Before the first major collection, what survives may be a live set that is still being built. */
static bool should_bypass(const gen_heap *heap) {
    size_t live_bytes = heap->old_after_major_bytes;
    return heap->base.config.options[OPTION_BYPASS].number == BYPASS_AUTO &&
           heap->cycles[GC_CYCLE_MAJOR] + heap->cycles[GC_CYCLE_COMPACT] > 0 &&
           gc_survival_defeats_nursery(&heap->survival, live_bytes, room_above(heap, live_bytes));
}

static bool major_is_due(const gen_heap *heap) {
    return free_blocks(heap) < heap->old.last_resort_blocks;
}

/* Whether the blocks ran out long before the holes that the last major collection found. */
static bool holes_went_unused(const gen_heap *heap) {
    return free_blocks(heap) <= heap->old.last_resort_blocks &&
           heap->old_bytes - heap->old_after_major_bytes <
               room_above(heap, heap->old_after_major_bytes) / LEAST_USED_FRACTION;
}

static bool mark_sweep_found_room(gen_heap *heap, gc_mutator *self) {
    size_t line_bytes = gc_line_space_mark_sweep(&heap->old, self);
    heap->old_bytes = gc_min(heap->old_bytes, line_bytes);
    return has_reserve(heap) &&
           room_above(heap, line_bytes) >=
               room_above(heap, heap->old_after_compaction_bytes) / LEAST_FOUND_FRACTION;
}

/* Without a nursery, new objects lie wherever the holes are. If those are a large part of the room,
 * and little is alive, compacting costs less than the scattering does. */
static bool holes_would_scatter(const gen_heap *heap) {
    size_t room_bytes = room_above(heap, heap->old_bytes);
    return heap->bypassing && heap->old_bytes < room_bytes / SCATTER_FRACTION &&
           free_blocks(heap) * GC_BLOCK_BYTES < room_bytes - room_bytes / SCATTER_FRACTION;
}

static gc_cycle_kind collect_old(gen_heap *heap, gc_mutator *self, gc_effort effort) {
    bool compact = effort == GC_EFFORT_UTMOST || holes_went_unused(heap);
    reset_allocators(heap);
    if (heap->bypassing && heap->compactions_due > 0) {
        heap->compactions_due--;
        compact = true;
    } else if (!compact) {
        compact = !mark_sweep_found_room(heap, self);
        heap->compactions_due = holes_would_scatter(heap) ? COMPACTIONS_AFTER_SCATTER : 0;
        compact |= heap->compactions_due > 0;
    }
    if (compact)
        heap->old_after_compaction_bytes = heap->old_bytes =
            gc_line_space_compact(&heap->old, self);
    heap->old_after_major_bytes = heap->old_bytes;
    schedule_major(heap);
    return compact ? GC_CYCLE_COMPACT : GC_CYCLE_MAJOR;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    gen_heap *heap = (gen_heap *)self->heap;
    uint64_t new_bytes = gc_heap_allocated_bytes(self->heap) - heap->allocated_at_cycle_bytes;
    heap->allocated_at_cycle_bytes += new_bytes;
    gc_cycle_kind kind = GC_CYCLE_MINOR;
    if (heap->bypassing) {
        heap->old_bytes += new_bytes;
        heap->bypassed_bytes += new_bytes;
        kind = collect_old(heap, self, effort);
        set_bypassing(heap, !gc_survival_wants_sample(&heap->survival));
    } else {
        collect_young(heap, self, new_bytes);
        if (effort != GC_EFFORT_USUAL || major_is_due(heap))
            kind = collect_old(heap, self, effort);
        else if (should_bypass(heap))
            set_bypassing(heap, true);
    }
    heap->cycles[kind]++;
    return kind;
}

static gc_usage usage(const gc_heap *base) {
    const gen_heap *heap = (const gen_heap *)base;
    return (gc_usage){heap->old_bytes, usable_bytes(heap), heap->nursery.bytes, heap->bypassing};
}

static void totals(gc_heap *base, gc_totals *out) {
    const gen_heap *heap = (const gen_heap *)base;
    uint64_t bypassing_bytes =
        heap->bypassing ? out->allocated_bytes - heap->allocated_at_cycle_bytes : 0;
    out->statistics[0] = (gc_statistic){"minor_collections", heap->cycles[GC_CYCLE_MINOR], true};
    out->statistics[1] = (gc_statistic){"major_collections", heap->cycles[GC_CYCLE_MAJOR], true};
    out->statistics[2] = (gc_statistic){"compactions", heap->cycles[GC_CYCLE_COMPACT], true};
    out->statistics[3] = (gc_statistic){"promoted_bytes", heap->promoted_bytes, true};
    out->statistics[4] =
        (gc_statistic){"bypassed_bytes", heap->bypassed_bytes + bypassing_bytes, true};
}

static void destroy(gc_mutator *mutator) {
    gc_buffer_free(&((gc_remembering_mutator *)mutator)->remembered);
}

const gc_collector gc_gen = {
    .name = "gen",
    .help = "Generational: a cache-sized nursery for each thread, and a line-and-block old space",
    .options = options,
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(gen_heap),
    .mutator_struct_bytes = sizeof(gen_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .destroy = destroy,
    .totals = totals,
};
