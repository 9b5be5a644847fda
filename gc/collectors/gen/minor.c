/* This file has a minor collection's promotion policy and statistics, but not its trace. */
#include "gc/collectors/gen/state.h"
#include "gc/core/world.h"

#include <string.h>

void gen_place_eden(gen_heap *heap) {
    char *start = heap->nursery.base;
    size_t taken_bytes = 0;
    if (gen_option(&heap->base, GEN_SURVIVORS) == GEN_SURVIVORS_IN_HALVES) {
        start = gc_survivors_start(&heap->survivors);
        taken_bytes = gc_survivors_extent(&heap->survivors);
    }
    gc_nursery_place(&heap->nursery, &heap->base, start + taken_bytes,
                     heap->layout.eden_bytes - taken_bytes);
}

/* Aging semispaces and buckets store no ages: all survivors advance every `tenure` collections. */
static void choose_promotion(gen_heap *heap, gen_scope scope) {
    uint64_t promotion = gen_option(&heap->base, GEN_PROMOTION);
    heap->repeating = scope == GEN_PROMOTE_THE_REST;
    heap->shifting = ++heap->minors_since_shift == heap->tenure;
    heap->promoting_all = scope != GEN_BY_POLICY || promotion == GEN_EN_MASSE ||
                          (promotion == GEN_AGING && heap->shifting) ||
                          (promotion == GEN_PROMOTION_AUTO && heap->survival.ageing_is_futile);
    heap->has_ages = !heap->promoting_all || heap->survivor_bytes > 0;
    if (heap->shifting || heap->promoting_all)
        heap->minors_since_shift = 0;
}

/* Ungar and Jackson's feedback sets the tenure so that only the youngest stay, up to the target. */
static void adapt_tenure(gen_heap *heap, const uint64_t *staying_bytes) {
    uint64_t percent = gen_option(&heap->base, GEN_SURVIVOR_TARGET), bytes = 0;
    if (percent == 0)
        return;
    unsigned most = (unsigned)gen_option(&heap->base, GEN_TENURE);
    for (heap->tenure = 1; heap->tenure < most && bytes <= heap->survivors.bytes / 100 * percent;)
        bytes += staying_bytes[heap->tenure++ - 1];
}

static void gather(void *data, size_t index) {
    gen_heap *heap = data;
    gc_remembering_mutator *owner = &gen_mutator_at(heap, index)->remembering;
    owner->traced_entries = heap->remset.kind->gather(&heap->remset, owner);
}

/* Remembers the slots whose targets stayed young. Helpers' slots go to the mutators' sets. */
static void settle(void *data, size_t index) {
    gen_heap *heap = data;
    const gc_remset_kind *kind = heap->remset.kind;
    gc_remembering_mutator *owner = &gen_mutator_at(heap, index)->remembering;
    if (kind->settle)
        kind->settle(owner);
    for (size_t i = index; i < heap->copiers; i += heap->base.config.threads) {
        gc_buffer *slots = &gen_mutator_at(heap, i)->still_young;
        for (size_t at = 0; at < slots->used_bytes / sizeof(gc_ref *); at++)
            kind->readmit(&heap->remset, owner, ((gc_ref **)slots->items)[at]);
        slots->used_bytes = 0;
    }
}

static void add_copying(gen_copying *sum, const gen_copying *part) {
    sum->promoted_bytes += part->promoted_bytes;
    sum->uncopied_bytes += part->uncopied_bytes;
    sum->overflow_bytes += part->overflow_bytes;
    sum->kept_young_bytes += part->kept_young_bytes;
    sum->objects += part->objects;
}

static void tally_ages(gen_heap *heap) {
    uint64_t staying_bytes[GC_MAX_AGE] = {0};
    for (unsigned i = 0; i < heap->copiers; i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        for (size_t age = 0; age < GC_MAX_AGE && !heap->repeating; age++) {
            heap->tenuring_bytes[age] += each->tenuring_bytes[age];
            staying_bytes[age] += each->staying_bytes[age];
        }
        memset(each->tenuring_bytes, 0, sizeof each->tenuring_bytes);
        memset(each->staying_bytes, 0, sizeof each->staying_bytes);
        memset(each->survivors, 0, sizeof each->survivors);
    }
    if (!heap->promoting_all)
        adapt_tenure(heap, staying_bytes);
}

/* Adds up, and resets, what each thread has counted since the last minor collection. */
static gen_copying tally(gen_heap *heap, size_t *young_large_bytes) {
    gen_copying sum = {0};
    size_t entries = 0, slots = 0;
    for (unsigned i = 0; i < heap->copiers; i++) {
        gen_mutator *each = gen_mutator_at(heap, i);
        add_copying(&sum, &each->copying);
        entries += each->remembering.traced_entries;
        slots += each->remembering.traced_slots;
        *young_large_bytes += each->young_large_bytes;
        heap->old_bytes += each->tenured_bytes;
        heap->tenured_bytes += each->tenured_bytes;
        each->copying = (gen_copying){0};
        each->remembering.traced_entries = each->remembering.traced_slots = 0;
        each->young_large_bytes = each->tenured_bytes = each->unscanned_bytes = 0;
    }
    add_copying(&heap->copying, &sum);
    heap->old_bytes += sum.promoted_bytes;
    heap->survivor_bytes = sum.kept_young_bytes;
    if (!heap->repeating) {
        heap->remembered_entries += entries;
        heap->remembered_slots += slots;
        heap->most_remembered_entries = gc_max(heap->most_remembered_entries, entries);
    }
    return sum;
}

gen_copying gen_collect_young(gen_heap *heap, gc_mutator *self, gen_scope scope) {
    const gc_remset_kind *kind = heap->remset.kind;
    unsigned threads = heap->base.config.threads;
    bool ages = heap->survivors.bytes > 0;
    choose_promotion(heap, scope);
    for (unsigned i = 0; heap->tenured_sites && i < 2 * threads; i++)
        gen_retire_tenured_buffer(gen_mutator_at(heap, i / 2), i % 2);
    gc_nursery_release_blocks(&heap->nursery);
    gc_lifetimes_flag(&heap->base);
    gc_survivors_flip(&heap->survivors);

    if (kind->gather)
        gc_world_run_parts(self, gather, heap, threads, heap->minor_length);
    size_t listed_blocks = gc_line_space_listed_blocks(&heap->lines);
    gen_evacuate(heap, self);
    heap->blocks_per_minor = listed_blocks - gc_line_space_listed_blocks(&heap->lines);
    if (kind->settle || !heap->promoting_all)
        gc_world_run_parts(self, settle, heap, threads, heap->minor_length);

    size_t young_large_bytes = 0, aged_bytes = heap->survivor_bytes;
    uint64_t outlasted_bytes = heap->tenuring_bytes[1];
    gen_copying copying = tally(heap, &young_large_bytes);
    if (heap->plain && !heap->has_ages)
        heap->tenuring_bytes[0] += copying.promoted_bytes;
    else
        tally_ages(heap);
    if (!heap->promoting_all)
        gc_survival_observe_ageing(&heap->survival, aged_bytes,
                                   heap->tenuring_bytes[1] - outlasted_bytes,
                                   heap->survivors.bytes);
    gc_nursery_empty(&heap->nursery, &heap->base);
    if (young_large_bytes > 0) {
        gc_large_space_free_young(&heap->large, &heap->base);
        heap->young_range.bytes = heap->nursery.bytes;
    }
    if (ages) {
        gc_survivors_empty_from_space(&heap->survivors, &heap->base);
        gen_place_eden(heap);
    }
    return copying;
}
