/* This file has a minor collection's promotion policy and statistics, but not its trace. */
#include "gc/collectors/gen/state.h"
#include "gc/core/tally.h"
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

static void hand_in_tally(gen_mutator *each) {
    gc_remembering_mutator *remembering = &each->remembering;
    each->tally.entries = remembering->traced_entries;
    each->tally.slots = remembering->traced_slots;
    each->tally.opened_blocks = each->lines.opened_blocks;
    gc_tally_hand_in(&remembering->base, &each->tally, sizeof each->tally);
    remembering->traced_entries = remembering->traced_slots = 0;
    each->lines.opened_blocks = each->unscanned_bytes = 0;
    memset(each->survivors, 0, sizeof each->survivors);
}

/* Remembers the slots whose targets stayed young, and makes the mutator ready to run again. Each
 * mutator also stands in for some of the helpers. */
static void settle(gen_heap *heap, gc_remembering_mutator *owner) {
    const gc_remset_kind *kind = heap->remset.kind;
    if (kind->settle)
        kind->settle(owner);
    for (size_t i = owner->base.index; i < heap->copiers; i += heap->base.config.threads) {
        gc_buffer *slots = &gen_mutator_at(heap, i)->still_young;
        for (size_t at = 0; at < slots->used_bytes / sizeof(gc_ref *); at++)
            kind->readmit(&heap->remset, owner, ((gc_ref **)slots->items)[at]);
        slots->used_bytes = 0;
        hand_in_tally(gen_mutator_at(heap, i));
    }
    gc_nursery_empty(&heap->nursery, &owner->base);
}

static void settle_task(gc_mutator *self, void *heap, bool shared) {
    (void)shared;
    gc_mutator *owner;
    for (unsigned turn = 0; (owner = gc_world_claim(self, &turn));)
        settle(heap, (gc_remembering_mutator *)owner);
}

static void add_up(gen_heap *heap, gen_tally *sum) {
    gc_tally_add(&heap->copying, &sum->copying, sizeof heap->copying);
    heap->old_bytes += sum->copying.promoted_bytes + sum->tenured_bytes;
    heap->tenured_bytes += sum->tenured_bytes;
    heap->survivor_bytes = sum->copying.kept_young_bytes;
    heap->blocks_per_minor = sum->opened_blocks;
    heap->lines.listed_blocks -= sum->opened_blocks;
    if (heap->repeating)
        return;
    heap->remembered_entries += sum->entries;
    heap->remembered_slots += sum->slots;
    heap->most_remembered_entries = gc_max(heap->most_remembered_entries, sum->entries);
    if (heap->plain && !heap->has_ages)
        sum->tenuring_bytes[0] = sum->copying.promoted_bytes;
    gc_tally_add(heap->tenuring_bytes, sum->tenuring_bytes, sizeof heap->tenuring_bytes);
}

gen_copying gen_collect_young(gen_heap *heap, gc_mutator *self, gen_scope scope) {
    const gc_remset_kind *kind = heap->remset.kind;
    unsigned threads = heap->base.config.threads;
    choose_promotion(heap, scope);
    for (unsigned i = 0; heap->tenured_sites && i < 2 * threads; i++)
        gen_retire_tenured_buffer(gen_mutator_at(heap, i / 2), i % 2);
    gc_nursery_release_blocks(&heap->nursery);
    gc_lifetimes_flag(&heap->base);
    gc_survivors_flip(&heap->survivors);

    if (kind->gather)
        gc_world_run_parts(self, gather, heap, threads, heap->minor_length);
    gen_evacuate(heap, self);
    gc_world_run(self, settle_task, heap, heap->minor_length);

    size_t aged_bytes = heap->survivor_bytes;
    gen_tally sum;
    gc_tally_collect(&heap->base, &sum, sizeof sum);
    add_up(heap, &sum);
    if (!heap->promoting_all) {
        adapt_tenure(heap, sum.staying_bytes);
        gc_survival_observe_ageing(&heap->survival, aged_bytes, sum.tenuring_bytes[1],
                                   heap->survivors.bytes);
    }
    if (sum.young_large_bytes > 0) {
        gc_large_space_free_young(&heap->large, &heap->base);
        heap->young_range.bytes = heap->nursery.bytes;
    }
    gc_survivors_empty_from_space(&heap->survivors, &heap->base);
    if (gen_option(&heap->base, GEN_SURVIVORS) == GEN_SURVIVORS_IN_HALVES)
        gen_place_eden(heap);
    return sum.copying;
}
