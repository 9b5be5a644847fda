/* Blackburn and McKinley's Immix. Mutators bump-allocate through the holes between marked lines,
 * and then through free blocks. When only a little headroom is left, the world stops and all
 * threads mark. If the heap is fragmented, that marking also moves objects out of its sparsest
 * blocks.
 *
 * The sticky form is generational: marks stay set from one collection to the next, so a minor
 * collection visits only what is new, and moves it out of wholly new blocks while the headroom
 * lasts. Its barrier logs each old slot that gets a new object. The plain form has no barrier. */
#include "gc/mechanisms/large_space.h"
#include "gc/mechanisms/lines/line_evacuation.h"
#include "gc/mechanisms/lines/line_marking.h"
#include "gc/mechanisms/remembered_set.h"

#include <string.h>

enum {
    /* The paper keeps 2.5% of the heap back to evacuate into. */
    HEADROOM_FRACTION = 40,
    /* The heap counts as fragmented if a collection leaves less than this part of it free. */
    LITTLE_ROOM_FRACTION = 8,
    /* A minor collection must leave this part of the room that the last major one did. */
    MINOR_ROOM_FRACTION = 2,
};

enum { OPTION_STICKY };
static const char *const switches[] = {"off", "on", NULL};

static const gc_option options[] = {
    [OPTION_STICKY] = {.name = "sticky",
                       .type = GC_OPTION_CHOICE,
                       .help = "Whether marks stay set, so that most collections are minor ones",
                       .choices = switches},
    {0},
};

typedef struct immix_mutator {
    gc_remembering_mutator remembering;
    gc_line_allocator lines;
} immix_mutator;

typedef struct immix_heap {
    gc_heap base;
    gc_line_space space;
    gc_young_range young_range; /* a new object may be anywhere */
    size_t line_bytes, line_bytes_after_major;
    uint64_t cycles[GC_CYCLE_KINDS];
} immix_heap;

static immix_mutator *mutator_at(const immix_heap *heap, size_t index) {
    return (immix_mutator *)gc_mutator_at(&heap->base, index);
}

static bool is_sticky(const gc_config *config) {
    return config->options[OPTION_STICKY].number;
}

static const char *configure(gc_config *config) {
    config->family = is_sticky(config) ? "generational" : "bump";
    return NULL;
}

static void init(gc_heap *base) {
    immix_heap *heap = (immix_heap *)base;
    gc_line_space_init(&heap->space, base, base->config.max_bytes);
    heap->young_range = (gc_young_range){(uintptr_t)base->memory,
                                         is_sticky(&base->config) ? base->carved_bytes : 0};
    for (unsigned i = 0; i < base->config.threads; i++) {
        mutator_at(heap, i)->remembering.large_bytes = GC_MAX_MEDIUM_BYTES;
        mutator_at(heap, i)->remembering.young = &heap->young_range;
    }
}

static void reset_allocators(immix_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        gc_line_allocator_reset(&mutator_at(heap, i)->lines, &heap->space,
                                gc_mutator_at(&heap->base, i));
}

static void resize(gc_heap *base, size_t bytes) {
    immix_heap *heap = (immix_heap *)base;
    gc_line_space_resize(&heap->space, base, bytes);
    heap->space.last_resort_blocks = heap->space.blocks.count / HEADROOM_FRACTION;
    reset_allocators(heap);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    gc_line_space *space = &((immix_heap *)self->heap)->space;
    if (size <= GC_MAX_MEDIUM_BYTES)
        return gc_line_space_allocate(space, &((immix_mutator *)self)->lines, self, size);
    gc_large_space large = {&space->blocks, GC_BLOCK_MIXED, GC_LINE_BYTES};
    gc_object *object = gc_large_space_allocate(&large, size, space->last_resort_blocks, false);
    self->granted_bytes += object ? gc_large_size(&large, size) : 0;
    return object;
}

static gc_usage usage(const gc_heap *base) {
    const immix_heap *heap = (const immix_heap *)base;
    size_t blocks = heap->space.blocks.count - heap->space.last_resort_blocks;
    return (gc_usage){.used_bytes = heap->line_bytes, .usable_bytes = blocks * GC_BLOCK_BYTES};
}

static size_t room_above(const immix_heap *heap, size_t used_bytes) {
    size_t usable_bytes = usage(&heap->base).usable_bytes;
    return usable_bytes - gc_min(usable_bytes, used_bytes);
}

static void mark_and_sweep(immix_heap *heap, gc_mutator *self, bool young_only) {
    gc_line_space_mark(&heap->space, self,
                       &(gc_line_marking){.young_only = young_only,
                                          .more_roots = young_only ? gc_trace_remembered : NULL});
    heap->line_bytes = gc_line_space_sweep(&heap->space, self);
}

static gc_cycle_kind collect_all(immix_heap *heap, gc_mutator *self, gc_effort effort) {
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        mutator_at(heap, i)->remembering.remembered.used_bytes = 0;
    if (effort == GC_EFFORT_UTMOST)
        gc_line_space_compact(&heap->space, self, true);
    else
        gc_line_space_choose_sparse(&heap->space, room_above(heap, heap->line_bytes_after_major) <
                                                      room_above(heap, 0) / LITTLE_ROOM_FRACTION);
    /* After a compaction, this makes the marks and the holes agree with the objects again. */
    mark_and_sweep(heap, self, false);
    heap->line_bytes_after_major = heap->line_bytes;
    return effort == GC_EFFORT_UTMOST ? GC_CYCLE_COMPACT : GC_CYCLE_MAJOR;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    immix_heap *heap = (immix_heap *)self->heap;
    gc_cycle_kind kind = GC_CYCLE_MINOR;
    reset_allocators(heap);
    if (is_sticky(&heap->base.config) && effort == GC_EFFORT_USUAL &&
        room_above(heap, heap->line_bytes) >
            room_above(heap, heap->line_bytes_after_major) / MINOR_ROOM_FRACTION) {
        gc_line_space_choose_new(&heap->space);
        mark_and_sweep(heap, self, true);
    } else {
        kind = collect_all(heap, self, effort);
    }
    heap->cycles[kind]++;
    return kind;
}

static void totals(gc_heap *base, gc_totals *out) {
    const immix_heap *heap = (const immix_heap *)base;
    const gc_statistic statistics[] = {
        {"minor_collections", heap->cycles[GC_CYCLE_MINOR], true},
        {"major_collections", heap->cycles[GC_CYCLE_MAJOR], true},
        {"compactions", heap->cycles[GC_CYCLE_COMPACT], true},
        {"evacuated_bytes", heap->space.evacuated_bytes, true},
    };
    memcpy(out->statistics, statistics, sizeof statistics);
}

static void destroy(gc_heap *base) {
    for (unsigned i = 0; i < base->config.threads; i++)
        gc_buffer_free(&mutator_at((immix_heap *)base, i)->remembering.remembered);
}

const gc_collector gc_immix = {
    .name = "immix",
    .help = "Mark-region: bump allocation into free lines, with opportunistic evacuation",
    .options = options,
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(immix_heap),
    .mutator_struct_bytes = sizeof(immix_mutator),
    .configure = configure,
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .destroy = destroy,
    .totals = totals,
};
