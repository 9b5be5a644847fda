/* A generational collector. Each thread bump-allocates in a slice of the nursery. When one is full
 * the world stops, and every thread copies the survivors that it can reach. When the old space runs
 * short of free blocks, the same pause goes on to collect that.
 *
 * By default the slices fit the cache, and survivors are promoted into a line-and-block space: at
 * once, or after one more minor collection while that lets most of them die. That space is marked
 * in place or, if it is fragmented, compacted. While so much survives that copying it costs more
 * than the nursery saves, threads bypass the nursery. Options replace each of these parts: see
 * design.c.
 *
 * Invariants, whenever the nursery is in use: every old slot that holds a young object is in the
 * remembered set, which the write barrier sees to; and enough blocks are free to promote all that
 * is young, so that a minor collection can't fail half way. */
#include "gc/collectors/gen/state.h"
#include "gc/mechanisms/card_table.h"
#include "gc/mechanisms/entry_table.h"
#include "gc/mechanisms/remembered_objects.h"

#include <string.h>

/* The reserve always covers this much of each slice, or 1 / ASSURED_FRACTION of a large one. */
#define ASSURED_SLICE_BYTES GC_MIB
/* A mark-sweep old space covers less, since it also reserves a block for each size class. */
#define ASSURED_SLICE_BYTES_FOR_CELLS (256 * GC_KIB)
enum { ASSURED_FRACTION = 8 };
/* Survival is averaged over this fraction of the old space. */
enum { SURVIVAL_WINDOW_FRACTION = 8 };
/* With an eden this large, a minor collection is worth waking the helper threads for. */
#define LONG_MINOR_BYTES (4 * GC_MIB)
/* Lifetimes are sampled once in this many bytes. Pretenuring samples more often, on all threads. */
#define SAMPLE_BYTES (256 * GC_KIB)
#define PRETENURING_SAMPLE_BYTES (32 * GC_KIB)

static size_t bytes_beside_old(const gen_heap *heap, size_t heap_bytes) {
    bool has_cards = gen_option(&heap->base, GEN_REMSET) == GEN_CARDS;
    return gc_nursery_footprint(&heap->base, heap->layout.young_bytes) +
           (has_cards ? gc_card_table_bytes(&heap->base, heap_bytes) : 0);
}

static void init_young(gen_heap *heap) {
    gc_heap *base = &heap->base;
    const gen_layout *layout = &heap->layout;
    gc_nursery_init(&heap->nursery, base, layout->young_bytes);
    unsigned buckets = gen_option(base, GEN_PROMOTION) == GEN_BUCKETS ? GC_MAX_BUCKETS : 1;
    if (gen_option(base, GEN_SURVIVORS) == GEN_SURVIVORS_APART)
        gc_survivors_init(&heap->survivors, base, heap->nursery.base + layout->eden_bytes,
                          layout->survivor_bytes, layout->survivor_bytes, buckets);
    else if (gen_option(base, GEN_SURVIVORS) == GEN_SURVIVORS_IN_HALVES)
        gc_survivors_init(&heap->survivors, base, heap->nursery.base, layout->eden_bytes,
                          layout->survivor_bytes, buckets);
    heap->tenure = (unsigned)gen_option(base, GEN_TENURE);
    gen_place_eden(heap);

    bool is_long = base->config.gc_threads ||
                   (layout->eden_bytes >= LONG_MINOR_BYTES && layout->slice_bytes > GC_MIB);
    heap->minor_length = is_long ? GC_TASK_LONG : GC_TASK_BRIEF;
    heap->copiers = is_long ? gc_mutator_records(base) : base->config.threads;
    heap->young_range = (gc_young_range){(uintptr_t)heap->nursery.base, heap->nursery.bytes};
    for (unsigned i = 0; i < base->config.threads; i++) {
        gc_remembering_mutator *each = &gen_mutator_at(heap, i)->remembering;
        each->large_bytes = gc_min(gen_option(base, GEN_LARGE), GC_MAX_MEDIUM_BYTES);
        each->young = &heap->young_range;
    }
}

static void init_reserve(gen_heap *heap) {
    gc_nursery *nursery = &heap->nursery;
    const gen_layout *layout = &heap->layout;
    nursery->old = heap->blocks;
    size_t least_bytes = heap->in_cells ? ASSURED_SLICE_BYTES_FOR_CELLS : ASSURED_SLICE_BYTES;
    nursery->assured_bytes =
        gc_min(layout->slice_bytes, gc_max(least_bytes, layout->slice_bytes / ASSURED_FRACTION));
    size_t most_bytes = layout->eden_bytes + layout->survivor_bytes;
    size_t unassured_bytes = most_bytes - nursery->assured_bytes * heap->base.config.threads;
    nursery->reserve_blocks =
        gen_old_worst_blocks(heap, most_bytes) - unassured_bytes / GC_LEAST_FILL_BYTES;
}

static void init_remset(gen_heap *heap) {
    static const gc_remset_kind *const kinds[] = {[GEN_SLOTS] = &gc_slot_log,
                                                  [GEN_CARDS] = &gc_card_marking,
                                                  [GEN_OBJECTS] = &gc_remembered_objects,
                                                  [GEN_ENTRY_TABLE] = &gc_entry_table};
    uint64_t kind = gen_option(&heap->base, GEN_REMSET);
    heap->remset = (gc_remset){.kind = kinds[kind], .heap = &heap->base, .old = heap->blocks};
    heap->base.has_entry_table = kind == GEN_ENTRY_TABLE;
    /* Between major collections, the old space's mark bitmap is free to hold object starts. */
    if (kind == GEN_CARDS || (kind == GEN_OBJECTS && heap->survivors.bytes > 0))
        heap->remset.starts = heap->in_cells ? heap->cells.marks : heap->lines.compactor.marks.bits;
    if (kind == GEN_CARDS)
        gc_card_table_init(&heap->remset);
}

static void init_lifetimes(gen_heap *heap) {
    bool pretenuring = gen_option(&heap->base, GEN_PRETENURE);
    heap->base.lifetimes = &heap->lifetimes;
    heap->lifetimes.threads = pretenuring ? heap->base.config.threads : 1;
    heap->lifetimes.stretch_bytes = pretenuring ? PRETENURING_SAMPLE_BYTES : SAMPLE_BYTES;
    for (unsigned i = 0; i < heap->lifetimes.threads; i++)
        gc_sampler_start(&gen_mutator_at(heap, i)->sampler, gc_mutator_at(&heap->base, i));
}

static void init(gc_heap *base) {
    gen_heap *heap = (gen_heap *)base;
    size_t max_bytes = base->config.max_bytes;
    heap->layout = gen_lay_out(base);
    heap->in_cells = gen_option(base, GEN_OLD) == GEN_MARK_SWEEP;
    size_t beside_bytes = bytes_beside_old(heap, max_bytes);
    if (beside_bytes >= max_bytes)
        gc_fail(base, GC_OUT_OF_MEMORY, "the nursery alone is larger than the heap");
    init_young(heap);
    gen_old_init(heap, max_bytes - beside_bytes);
    init_reserve(heap);
    init_remset(heap);
    init_lifetimes(heap);
    heap->adapts = gen_option(base, GEN_BYPASS) == GEN_BYPASS_AUTO;
    heap->plain = !heap->in_cells && !heap->remset.starts &&
                  gen_option(base, GEN_LARGE) <= GC_MAX_MEDIUM_BYTES;

    size_t reserve_bytes = heap->nursery.reserve_blocks * GC_BLOCK_BYTES;
    if (!heap->in_cells && beside_bytes + reserve_bytes >= max_bytes)
        gc_fail(base, GC_OUT_OF_MEMORY,
                "the threads' nurseries and the reserve for promoting them fill the heap");
    /* A heap that may grow starts with room for the nursery, its reserve, and as much again. */
    size_t least_bytes = bytes_beside_old(heap, base->size_bytes) + 2 * reserve_bytes;
    base->size_bytes = gc_max(base->size_bytes, gc_min(least_bytes, max_bytes));
}

static void resize(gc_heap *base, size_t bytes) {
    gen_heap *heap = (gen_heap *)base;
    /* The card table grows by pages, so a heap just under its limit could have more old space. */
    size_t max_bytes = base->config.max_bytes;
    gen_old_resize(heap, gc_min(bytes - bytes_beside_old(heap, bytes),
                                max_bytes - bytes_beside_old(heap, max_bytes)));
}

static void collect_young(gen_heap *heap, gc_mutator *self, gen_scope scope, size_t new_bytes,
                          size_t window_bytes) {
    gen_copying copying = gen_collect_young(heap, self, scope);
    heap->wants_sample &= new_bytes == 0;
    gc_survival_observe(&heap->survival, new_bytes,
                        copying.promoted_bytes + copying.kept_young_bytes, copying.objects,
                        window_bytes);
}

static bool can_keep_survivors(gen_heap *heap) {
    return heap->survivor_bytes == 0 || gc_nursery_set_aside(&heap->nursery, heap->survivor_bytes);
}

static void promote_the_rest(gen_heap *heap, gc_mutator *self) {
    if (heap->survivor_bytes > 0)
        gen_collect_young(heap, self, GEN_PROMOTE_THE_REST);
}

static gc_cycle_kind collect_young_first(gen_heap *heap, gc_mutator *self, gc_effort effort,
                                         size_t new_bytes) {
    bool usual = effort == GC_EFFORT_USUAL;
    collect_young(heap, self, usual ? GEN_BY_POLICY : GEN_PROMOTE_ALL, new_bytes,
                  gen_usable_bytes(heap) / SURVIVAL_WINDOW_FRACTION);
    /* While the reserve lasts, a major collection can wait for the next pause, and come first. */
    if (usual && can_keep_survivors(heap) &&
        (!gen_major_is_due(heap) ||
         (heap->adapts && gen_has_reserve(heap) && !gen_should_compact(heap, effort)))) {
        gen_learn_sites(heap);
        return GC_CYCLE_MINOR;
    }
    promote_the_rest(heap, self);
    gen_forget_sites(heap);
    return gen_collect_old(heap, self, effort);
}

/* In this order dead old objects keep no young ones alive, and young objects can stay young. That
 * ends a chain of promotions such as a linked queue's, so ageing gets another chance. A sample
 * after a bypass replaces what was known of survival, in proportion to its size. */
static gc_cycle_kind collect_old_first(gen_heap *heap, gc_mutator *self, gc_effort effort,
                                       size_t new_bytes) {
    bool compact = gen_should_compact(heap, effort);
    compact |= !gen_mark_lines(heap, self);
    heap->survival.ageing_is_futile = false;
    size_t slice_bytes = heap->layout.slice_bytes;
    collect_young(heap, self, compact ? GEN_PROMOTE_ALL : GEN_BY_POLICY, new_bytes,
                  slice_bytes - gc_min(slice_bytes, new_bytes));
    if (!gen_has_reserve(heap) || !can_keep_survivors(heap))
        promote_the_rest(heap, self);
    compact |= !gen_has_reserve(heap);
    if (compact)
        gen_compact(heap, self);
    gen_schedule_major(heap);
    return compact ? GC_CYCLE_COMPACT : GC_CYCLE_MAJOR;
}

static gc_cycle_kind collect_in_order(gen_heap *heap, gc_mutator *self, gc_effort effort,
                                      size_t new_bytes) {
    if (heap->bypassing) {
        size_t young_bytes = new_bytes - gen_end_bypass(heap);
        return young_bytes + heap->survivor_bytes > 0
                   ? collect_old_first(heap, self, effort, young_bytes)
                   : gen_collect_old(heap, self, effort);
    }
    bool is_major = effort > GC_EFFORT_USUAL || gen_major_is_due(heap);
    return heap->adapts && is_major && !gen_should_compact(heap, effort)
               ? collect_old_first(heap, self, effort, new_bytes)
               : collect_young_first(heap, self, effort, new_bytes);
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    gen_heap *heap = (gen_heap *)self->heap;
    uint64_t new_bytes = self->heap->allocated_at_stop_bytes - heap->allocated_at_cycle_bytes;
    heap->allocated_at_cycle_bytes += new_bytes;
    gc_cycle_kind kind = collect_in_order(heap, self, effort, new_bytes);
    heap->cycles[kind]++;
    gen_consider_bypass(heap);
    return kind;
}

static gc_usage usage(const gc_heap *base) {
    const gen_heap *heap = (const gen_heap *)base;
    /* A mark-sweep old space can use its reserve too, by closing the nursery. */
    size_t usable_bytes =
        heap->in_cells ? heap->blocks->count * GC_BLOCK_BYTES : gen_usable_bytes(heap);
    return (gc_usage){.used_bytes = heap->old_bytes + heap->survivor_bytes,
                      .usable_bytes = usable_bytes,
                      .young_bytes = heap->layout.young_bytes,
                      .young_used_bytes = heap->survivor_bytes,
                      .allocated_old_bytes = heap->bypassed_bytes + heap->tenured_bytes};
}

static void totals(gc_heap *base, gc_totals *out) {
    const gen_heap *heap = (const gen_heap *)base;
    const gen_copying *copying = &heap->copying;
    uint64_t bypassed_bytes = heap->bypassed_bytes, tenured_bytes = heap->tenured_bytes;
    for (unsigned i = 0; i < base->config.threads; i++) {
        const gen_mutator *each = gen_mutator_at(heap, i);
        bypassed_bytes += gen_bypassed_bytes(each);
        tenured_bytes += each->tally.tenured_bytes - gen_buffered_bytes(&each->remembering.base);
    }
    const gc_statistic statistics[] = {
        {"minor_collections", heap->cycles[GC_CYCLE_MINOR], true},
        {"major_collections", heap->cycles[GC_CYCLE_MAJOR], true},
        {"compactions", heap->cycles[GC_CYCLE_COMPACT], true},
        {"promoted_bytes", copying->promoted_bytes, true},
        {"bypassed_bytes", bypassed_bytes, true},
        {"copied_bytes",
         copying->promoted_bytes - copying->uncopied_bytes + copying->kept_young_bytes, true},
        {"overflow_bytes", copying->overflow_bytes, true},
        {"pretenured_bytes", tenured_bytes, true},
        {"pretenured_sites", gc_bit_count(heap->ever_tenured_sites), false},
        {"remembered_entries", heap->remembered_entries, true},
        {"remembered_slots", heap->remembered_slots, true},
        {"most_remembered_entries", heap->most_remembered_entries, false},
        {"evacuated_bytes", heap->lines.evacuated_bytes, true},
        {"steals", gc_bag_takes(&base->pool.bag), true},
    };
    memcpy(out->statistics, statistics, sizeof statistics);
    out->has_tenuring = true;
    memcpy(out->tenuring_bytes, heap->tenuring_bytes, sizeof out->tenuring_bytes);
    out->has_survival = !gen_option(base, GEN_PRETENURE);
    memcpy(out->survival, heap->lifetimes.curve, sizeof out->survival);
}

static void restart_statistics(gc_heap *base) {
    gen_heap *heap = (gen_heap *)base;
    heap->most_remembered_entries = 0;
    heap->ever_tenured_sites = heap->tenured_sites;
    gc_lifetimes_restart(base);
}

static void destroy(gc_heap *base) {
    gen_heap *heap = (gen_heap *)base;
    for (unsigned i = 0; i < gc_mutator_records(base); i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        if (heap->remset.kind->destroy)
            heap->remset.kind->destroy(&each->remembering);
        gc_buffer_free(&each->remembering.remembered);
        gc_buffer_free(&each->remembering.records);
        gc_buffer_free(&each->tenured);
        gc_buffer_free(&each->still_young);
        gc_sampler_free(&each->sampler);
    }
}

#define GEN_COLLECTOR(...)                                                                         \
    {                                                                                              \
        .reclamation = GC_TRACING, .heap_struct_bytes = sizeof(gen_heap),                          \
        .mutator_struct_bytes = sizeof(gen_mutator), .configure = gen_configure,                   \
        .why_ignored = gen_why_ignored, .init = init, .resize = resize, .allocate = gen_allocate,  \
        .collect = collect, .usage = usage, .buffered_bytes = gen_buffered_bytes,                  \
        .destroy = destroy, .totals = totals, .restart_statistics = restart_statistics,            \
        __VA_ARGS__                                                                                \
    }

const gc_collector gc_gen = GEN_COLLECTOR(
        .name = "gen",
        .help =
            "Generational: a cache-sized nursery for each thread, and a line-and-block old space",
        .options = gen_options, .variant = &gen_plain_preset);

const gc_collector gc_hotspot_model = GEN_COLLECTOR(
        .name = "hotspot-model",
        .help =
            "A model of a published design, not HotSpot: eden, two survivor spaces, mark-compact",
        .options = gen_hotspot_options, .variant = &gen_hotspot_preset);

const gc_collector gc_jrockit_model =
    GEN_COLLECTOR(.name = "jrockit-model",
                  .help = "A model of a published design, not JRockit: nursery, mark-sweep, large "
                          "objects tenured",
                  .options = gen_jrockit_options, .variant = &gen_jrockit_preset);

const gc_collector gc_j9_model = GEN_COLLECTOR(
        .name = "j9-model",
        .help = "A model of a published design, not J9: allocate and survivor spaces that swap",
        .options = gen_j9_options, .variant = &gen_j9_preset);
