/* What sets each of gen's options apart, as seen from a mutator. */
#include "gc/mechanisms/entry.h"
#include "tests/gc/scenario.h"
#include "workloads/core/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static gc_heap *heap;
static gc_mutator *mutator;

static void start(gc_config *config) {
    heap = create_heap(config, 32 * GC_MIB, 1);
    mutator = gc_attach(heap);
}

static bool is_old(gc_handle handle) {
    return gc_get(handle).object->header & GC_HEADER_OLD;
}

/* How many minor collections an object survives to be promoted, if it is born after so many. It is
 * copied in each. */
static unsigned minors_to_promote(unsigned born_after) {
    while (heard.pauses % 6 != born_after)
        churn_until_pause(mutator);
    gc_handle object = gc_push(mutator, new_link(mutator));
    unsigned minors = 0;
    for (; !is_old(object); minors++) {
        gc_ref before = gc_get(object);
        churn_until_pause(mutator);
        EXPECT(heard.last.kind == GC_CYCLE_MINOR && !gc_same(before, gc_get(object)));
    }
    gc_pop(mutator);
    return minors;
}

static void expect_promotions(gc_config *config, unsigned first, unsigned second, unsigned third) {
    start(config);
    EXPECT(minors_to_promote(0) == first);
    EXPECT(minors_to_promote(1) == second);
    EXPECT(minors_to_promote(2) == third);
    gc_totals totals = gc_heap_totals(heap);
    for (unsigned age = 1; age <= GC_MAX_AGE; age++)
        EXPECT(totals.tenuring_bytes[age - 1] ==
               LINK_SIZE * ((age <= first) + (age <= second) + (age <= third)));
    EXPECT(statistic(heap, "promoted_bytes") == 3 * LINK_SIZE);
    EXPECT(statistic(heap, "copied_bytes") == (first + second + third) * LINK_SIZE);
}

static void en_masse_promotes_at_once(gc_config *config) {
    expect_promotions(config, 1, 1, 1);
}

static void aging_promotes_all_together_however_fresh(gc_config *config) {
    expect_promotions(config, 3, 2, 1);
}

static void age_promotes_each_at_its_tenure(gc_config *config) {
    expect_promotions(config, 3, 3, 3);
}

static void buckets_never_promote_the_fresh(gc_config *config) {
    expect_promotions(config, 6, 5, 4);
}

static void auto_ages_only_while_that_lets_objects_die(gc_config *config) {
    start(config);
    EXPECT(minors_to_promote(0) == 2);
    extend_chain(mutator, gc_push(mutator, GC_NULL), 3 * GC_MIB / LINK_SIZE);
    EXPECT(minors_to_promote(0) == 1);
    gc_handle link = gc_push(mutator, new_link(mutator));
    gc_collect(mutator);
    EXPECT(!is_old(link));
}

/* Adds to a queue and takes from it, and returns how many bytes reached the old space meanwhile. */
static uint64_t pass_through_queue(gc_handle head, gc_handle tail, size_t bytes) {
    uint64_t before = statistic(heap, "promoted_bytes") + statistic(heap, "bypassed_bytes");
    for (size_t i = 0; i < bytes / LINK_SIZE; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, gc_get(tail), LINK_NEXT, link);
        gc_set(tail, link);
        gc_set(head, gc_load(gc_get(head), LINK_NEXT));
    }
    return statistic(heap, "promoted_bytes") + statistic(heap, "bypassed_bytes") - before;
}

/* The queue's first node is old, so when it dies it keeps all later ones from dying young. */
static void a_major_collection_ends_the_promotion_of_a_queue(gc_config *config) {
    config->verify = true;
    start(config);
    gc_handle head = gc_push(mutator, new_link(mutator)), tail = gc_push(mutator, gc_get(head));
    while (!is_old(head))
        churn_until_pause(mutator);
    EXPECT(pass_through_queue(head, tail, 8 * GC_MIB) > 4 * GC_MIB);
    pass_through_queue(head, tail, 48 * GC_MIB);
    EXPECT(heard.kinds[GC_CYCLE_MAJOR] == 1);
    EXPECT(pass_through_queue(head, tail, 8 * GC_MIB) == 0);
    gc_collect(mutator);
    EXPECT(pass_through_queue(head, tail, 8 * GC_MIB) == 0);
}

static void a_bypass_ends_when_objects_die_young_again(gc_config *config) {
    start(config);
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (int round = 0; round < 20; round++) {
        gc_set(chain, GC_NULL);
        extend_chain(mutator, chain, 5 * GC_MIB / LINK_SIZE);
    }
    EXPECT(statistic(heap, "bypassed_bytes") > 32 * GC_MIB);
    churn(mutator, 128 * GC_MIB);
    uint64_t bypassed_bytes = statistic(heap, "bypassed_bytes");
    churn(mutator, 32 * GC_MIB);
    EXPECT(statistic(heap, "bypassed_bytes") == bypassed_bytes);
    expect_chain(gc_get(chain), 5 * GC_MIB / LINK_SIZE);
}

/* Such an object lies outside the nursery. */
static void a_large_young_object_in_an_old_slot_is_remembered(gc_config *config) {
    config->verify = true;
    start(config);
    gc_handle old = gc_push(mutator, new_link(mutator));
    while (!is_old(old))
        churn_until_pause(mutator);
    for (int round = 0; round < 2; round++) {
        gc_ref large = gc_alloc(mutator, SITE_LINK, 0, 100 * GC_KIB);
        gc_store(mutator, gc_get(old), LINK_NEXT, large);
        churn_until_pause(mutator);
        EXPECT(large.object->header & GC_HEADER_OLD);
    }
}

/* Small survivors pin every block, so marking leaves room, but none for a large object. */
static void fragmented_room_is_no_reason_to_give_up(gc_config *config) {
    const size_t places = 40000;
    for (size_t mib = 14; mib <= 30; mib++) {
        heard = (hearsay){0};
        gc_config own = *config;
        mutator = gc_attach(heap = create_heap(&own, mib * GC_MIB, 1));
        gc_handle ring = gc_push(mutator, gc_alloc(mutator, SITE_LINK, places, 0));
        uint64_t random = 1;
        for (size_t i = 0; i < 8 * places; i++) {
            size_t doublings = i % 40 ? random_below(&random, 4) : 4 + random_below(&random, 8);
            gc_ref buffer = gc_alloc(mutator, SITE_LINK, 0, (size_t)16 << doublings);
            gc_store(mutator, gc_get(ring), i % places, buffer);
        }
        gc_detach(mutator);
        gc_heap_destroy(heap);
    }
}

static bool allocation_moves_between_minors(gc_config *config) {
    start(config);
    churn_until_pause(mutator);
    uintptr_t first = (uintptr_t)new_link(mutator).object;
    churn_until_pause(mutator);
    return (uintptr_t)new_link(mutator).object != first;
}

static void eden_stays_put(gc_config *config) {
    EXPECT(!allocation_moves_between_minors(config));
}

static void halves_swap(gc_config *config) {
    EXPECT(allocation_moves_between_minors(config));
}

/* With an eden of 1M and a ratio of 16. */
static void what_overflows_the_survivor_space_is_promoted(gc_config *config) {
    start(config);
    const size_t links = 100 * GC_KIB / LINK_SIZE;
    extend_chain(mutator, gc_push(mutator, GC_NULL), links);
    churn_until_pause(mutator);
    EXPECT(heard.last.young.after_bytes == 64 * GC_KIB / LINK_SIZE * LINK_SIZE);
    EXPECT(statistic(heap, "overflow_bytes") == links * LINK_SIZE - heard.last.young.after_bytes);
}

static void a_crowded_survivor_space_lowers_the_tenure(gc_config *config) {
    start(config);
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, 48 * GC_KIB / LINK_SIZE);
    churn_until_pause(mutator);
    EXPECT(!is_old(chain));
    churn_until_pause(mutator);
    EXPECT(is_old(chain) && minors_to_promote(3) == 5);
}

static void large_survivors_leave_the_tenure_alone(gc_config *config) {
    start(config);
    gc_handle link = gc_push(mutator, new_link(mutator));
    gc_push(mutator, gc_alloc(mutator, SITE_LINK, 0, 200 * GC_KIB));
    churn_until_pause(mutator);
    churn_until_pause(mutator);
    EXPECT(!is_old(link));
}

static void padding_is_promoted_and_not_copied(gc_config *config) {
    const size_t small_bytes = 136, big_bytes = 9000;
    start(config);
    gc_push(mutator, gc_alloc(mutator, SITE_LINK, 0, small_bytes - GC_WORD_BYTES));
    gc_push(mutator, gc_alloc(mutator, SITE_LINK, 0, big_bytes - GC_WORD_BYTES));
    churn_until_pause(mutator);
    EXPECT(statistic(heap, "promoted_bytes") == 160 + 32 * GC_KIB);
    EXPECT(statistic(heap, "copied_bytes") == small_bytes + big_bytes);
    EXPECT(gc_heap_totals(heap).tenuring_bytes[0] == small_bytes + big_bytes);
}

/* Over 90% of the 28M beside the nursery, where the reserve alone takes 6%. */
static void cells_use_their_reserve_before_giving_up(gc_config *config) {
    start(config);
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < 26 * GC_MIB / (4 * GC_KIB); i++) {
        gc_ref link = gc_alloc(mutator, SITE_LINK, LINK_SLOTS, 4 * GC_KIB - 2 * GC_WORD_BYTES);
        gc_init(mutator, link, LINK_NEXT, gc_get(chain));
        gc_set(chain, link);
    }
    EXPECT(heard.last.heap.after_bytes > 24 * GC_MIB);
}

static void objects_tenured_for_their_size_teach_nothing(gc_config *config) {
    start(config);
    for (int i = 0; i < 10000; i++)
        gc_alloc(mutator, SITE_LINK, 0, GC_KIB);
    EXPECT(heard.pauses > 1 && statistic(heap, "pretenured_sites") == 0);
}

static void new_ratio_sizes_the_young_generation(gc_config *config) {
    start(config);
    churn_until_pause(mutator);
    uint64_t young_bytes = heard.last.young.max_bytes;
    EXPECT(young_bytes > 8 * GC_MIB - 16 * GC_KIB && young_bytes < 8 * GC_MIB + 16 * GC_KIB);
    EXPECT(heard.last.young.before_bytes > young_bytes * 45 / 100);
}

/* Promoting all of a nursery of 8M might take 11M, which a live set of 18M does not leave. */
static void a_large_nursery_shrinks_as_the_old_space_fills(gc_config *config) {
    start(config);
    extend_chain(mutator, gc_push(mutator, GC_NULL), 18 * GC_MIB / LINK_SIZE);
    churn_until_pause(mutator);
    churn_until_pause(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_MINOR && heard.last.young.before_bytes < 5 * GC_MIB);
}

enum { ARRAY_SLOTS = 1000, STORES = 10 };

/* Ten stores of young objects, into two slots of an old array that lie far apart. */
static gc_handle expect_remembered(gc_config *config, uint64_t entries, uint64_t least_slots,
                                   uint64_t most_slots) {
    start(config);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, ARRAY_SLOTS, 0));
    gc_collect(mutator);
    for (size_t i = 0; i < STORES; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, gc_get(array), i % 2 ? 300 : 700, link);
    }
    EXPECT(gc_is_entry(gc_get(array).object->slots[300]) == heap->has_entry_table);
    churn_until_pause(mutator);
    EXPECT(gc_load(gc_get(array), 300).object->header & GC_HEADER_OLD);
    EXPECT(statistic(heap, "remembered_entries") == entries);
    uint64_t slots = statistic(heap, "remembered_slots");
    EXPECT(slots >= least_slots && slots <= most_slots);
    return array;
}

static void the_slot_log_has_each_store(gc_config *config) {
    expect_remembered(config, STORES, STORES, STORES);
}

static void cards_cost_all_their_slots(gc_config *config) {
    expect_remembered(config, 2, 128, 128);
}

static void an_object_is_listed_once_and_read_whole(gc_config *config) {
    expect_remembered(config, 1, ARRAY_SLOTS, ARRAY_SLOTS);
}

static void a_slot_has_one_entry_until_its_object_is_old(gc_config *config) {
    gc_handle array = expect_remembered(config, 2, 2, 2);
    EXPECT(heap->has_entry_table && !gc_is_entry(gc_get(array).object->slots[300]));
}

typedef struct old_space_effect {
    bool moved;
    double dead_share_freed;
} old_space_effect;

/* Of old objects side by side, every other one dies. */
static old_space_effect thin_the_old(gc_config *config) {
    const size_t count = 1000;
    start(config);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, count, 0));
    for (size_t i = 0; i < count; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, gc_get(array), i, link);
    }
    gc_collect(mutator);
    for (size_t i = 0; i < count; i += 2)
        gc_store(mutator, gc_get(array), i, GC_NULL);
    gc_ref last = gc_load(gc_get(array), count - 1);
    gc_collect(mutator);
    return (old_space_effect){!gc_same(last, gc_load(gc_get(array), count - 1)),
                              (double)(heard.last.heap.before_bytes - heard.last.heap.after_bytes) /
                                  ((double)count / 2 * (double)LINK_SIZE)};
}

static void lines_keep_what_shares_a_line(gc_config *config) {
    old_space_effect effect = thin_the_old(config);
    EXPECT(!effect.moved && effect.dead_share_freed == 0);
}

static void mark_sweep_frees_each_cell_in_place(gc_config *config) {
    old_space_effect effect = thin_the_old(config);
    EXPECT(!effect.moved && effect.dead_share_freed > 0.98);
}

static void mark_compact_slides(gc_config *config) {
    old_space_effect effect = thin_the_old(config);
    EXPECT(effect.moved && effect.dead_share_freed == 1);
}

static bool is_copied(size_t bytes) {
    gc_handle object = gc_push(mutator, gc_alloc(mutator, SITE_LINK, 0, bytes - GC_WORD_BYTES));
    gc_ref before = gc_get(object);
    churn_until_pause(mutator);
    return !gc_same(before, gc_pop(mutator));
}

static void objects_are_copied_up_to_the_large_size(gc_config *config) {
    start(config);
    for (size_t i = 0; config->collector->options[i].name; i++) {
        if (strcmp(config->collector->options[i].name, "large") == 0) {
            EXPECT(is_copied(config->options[i].number));
            EXPECT(!is_copied(config->options[i].number + GC_WORD_BYTES));
            return;
        }
    }
    EXPECT(false);
}

static bool a_minor_frees_a_large_object(gc_config *config) {
    start(config);
    gc_alloc(mutator, SITE_GARBAGE, 0, 100 * GC_KIB);
    churn_until_pause(mutator);
    return heard.last.heap.after_bytes == 0;
}

static void large_objects_start_young(gc_config *config) {
    EXPECT(a_minor_frees_a_large_object(config));
}

static void large_objects_are_tenured_at_once(gc_config *config) {
    EXPECT(!a_minor_frees_a_large_object(config));
    EXPECT(statistic(heap, "pretenured_bytes") == heard.last.heap.after_bytes);
}

static bool is_born_old(gc_site site) {
    uint64_t before = statistic(heap, "pretenured_bytes");
    gc_alloc(mutator, site, LINK_SLOTS, LINK_BYTES);
    return statistic(heap, "pretenured_bytes") > before;
}

static void only_a_site_that_is_seen_to_survive_is_pretenured(gc_config *config) {
    start(config);
    gc_handle chain = gc_push(mutator, GC_NULL);
    EXPECT(!is_born_old(SITE_LINK));
    for (int round = 0; round < 40; round++) {
        extend_chain(mutator, chain, 64 * GC_KIB / LINK_SIZE);
        churn(mutator, 64 * GC_KIB);
    }
    EXPECT(is_born_old(SITE_LINK) && !is_born_old(SITE_GARBAGE));
    EXPECT(statistic(heap, "pretenured_sites") == 1);
    gc_collect(mutator);
    EXPECT(!is_born_old(SITE_LINK));
}

static void grow_tree(gc_handle node, unsigned depth) {
    for (size_t side = 0; depth > 0 && side < 2; side++) {
        gc_handle child = gc_push(mutator, gc_alloc(mutator, SITE_LINK, 2, 0));
        gc_store(mutator, gc_get(node), side, gc_get(child));
        grow_tree(child, depth - 1);
        gc_pop(mutator);
    }
}

/* Two shares of 16M each get a chain, of which every other link dies. The chains differ in their
 * links' sizes, so some links reach across the chunks that threads slide. */
static void compaction_keeps_objects_in_their_share(gc_config *config) {
    const size_t links = 70000;
    config->verify = true;
    heap = create_heap(config, 32 * GC_MIB, 2);
    gc_mutator *mutators[] = {gc_attach(heap), gc_attach(heap)};
    gc_handle chains[2];
    gc_block(mutators[0]);
    gc_block(mutators[1]);
    for (size_t m = 0; m < 2; m++) {
        gc_unblock(mutator = mutators[m]);
        chains[m] = gc_push(mutator, GC_NULL);
        for (size_t i = 0; i < 2 * links; i++) {
            gc_ref link = gc_alloc(mutator, SITE_LINK, LINK_SLOTS, LINK_BYTES * (1 + 2 * m));
            gc_init(mutator, link, LINK_NEXT, gc_get(chains[m]));
            gc_store_word(link, LINK_NUMBER, i / 2);
            gc_set(chains[m], link);
        }
        for (gc_ref at = gc_get(chains[m]); !gc_is_null(at); at = gc_load(at, LINK_NEXT))
            gc_store(mutator, at, LINK_NEXT, gc_load(gc_load(at, LINK_NEXT), LINK_NEXT));
        gc_collect(mutator);
        gc_block(mutator);
    }
    gc_unblock(mutator);
    size_t above_middle = 0;
    for (gc_ref at = gc_get(chains[1]); !gc_is_null(at); at = gc_load(at, LINK_NEXT))
        above_middle += (char *)at.object > heap->memory + 15 * GC_MIB;
    EXPECT(heard.last.kind == GC_CYCLE_COMPACT && above_middle > links * 9 / 10);
    /* This fits only if the free room is in one piece. */
    gc_alloc(mutator, SITE_GARBAGE, 0, 20 * GC_MIB);
    expect_chain(gc_get(chains[0]), links);
    expect_chain(gc_get(chains[1]), links);
}

/* One mutator has all the roots, so another thread can only get work by stealing it. */
static bool work_is_stolen(gc_config *config, int most_collections) {
    config->spare_cpus = 1;
    start(config);
    grow_tree(gc_push(mutator, gc_alloc(mutator, SITE_LINK, 2, 0)), 17);
    while (most_collections-- > 0 && statistic(heap, "steals") == 0)
        gc_collect(mutator);
    return statistic(heap, "steals") > 0;
}

static void further_threads_steal_work(gc_config *config) {
    EXPECT(work_is_stolen(config, 100000) && heap->helpers == 2);
}

static void one_thread_works_alone(gc_config *config) {
    EXPECT(!work_is_stolen(config, 5));
}

/* A quarter of the bytes live for exactly 4M of allocation, and the rest die at once. */
static void the_survival_curve_is_that_of_the_objects(gc_config *config) {
    const size_t kept = GC_MIB / 32;
    start(config);
    gc_handle ring = gc_push(mutator, gc_alloc(mutator, SITE_LINK, kept, 0));
    for (size_t i = 0; i < 400 * kept; i++) {
        gc_ref leaf = gc_alloc(mutator, SITE_LINK, 0, 24);
        gc_store(mutator, gc_get(ring), i % kept, leaf);
        gc_alloc(mutator, SITE_GARBAGE, 0, 88);
        if (i % (3 * kept) == 0)
            gc_collect(mutator);
        if (i == kept)
            gc_heap_restart_statistics(heap);
    }
    gc_totals totals = gc_heap_totals(heap);
    for (size_t bin = 16; bin < 26; bin++) {
        double share = (double)totals.survival[bin].alive / (double)totals.survival[bin].observed;
        EXPECT(bin < 22 ? share > 0.19 && share < 0.31 : share < 0.002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        OF_DESIGNS(en_masse_promotes_at_once, PASSED, "gen promotion=en-masse", "gen bypass=off",
                   "jrockit-model"),
        OF_DESIGNS(aging_promotes_all_together_however_fresh, PASSED, "gen promotion=aging"),
        OF_DESIGNS(age_promotes_each_at_its_tenure, PASSED, "gen promotion=age",
                   "hotspot-model tenure=3", "j9-model tenure=3"),
        OF_DESIGNS(buckets_never_promote_the_fresh, PASSED, "gen promotion=buckets"),
        OF_DESIGNS(auto_ages_only_while_that_lets_objects_die, PASSED, "gen"),
        OF_DESIGNS(a_major_collection_ends_the_promotion_of_a_queue, PASSED, "gen"),
        OF_DESIGNS(a_bypass_ends_when_objects_die_young_again, PASSED, "gen",
                   "gen promotion=en-masse"),
        OF_DESIGNS(a_large_young_object_in_an_old_slot_is_remembered, PASSED, "gen"),
        OF_DESIGNS(fragmented_room_is_no_reason_to_give_up, PASSED, "gen"),
        OF_DESIGNS(compaction_keeps_objects_in_their_share, PASSED, "gen old=mark-compact"),
        OF_DESIGNS(eden_stays_put, PASSED, "gen promotion=age", "hotspot-model"),
        OF_DESIGNS(halves_swap, PASSED, "gen promotion=aging", "j9-model"),
        OF_DESIGNS(what_overflows_the_survivor_space_is_promoted, PASSED,
                   "gen promotion=age nursery=1048576 survivor-ratio=16"),
        OF_DESIGNS(a_crowded_survivor_space_lowers_the_tenure, PASSED,
                   "hotspot-model nursery=1048576 survivor-ratio=16 tenure=5"),
        OF_DESIGNS(large_survivors_leave_the_tenure_alone, PASSED, "hotspot-model nursery=1048576"),
        OF_DESIGNS(padding_is_promoted_and_not_copied, PASSED, "gen old=mark-sweep large=16384"),
        OF_DESIGNS(cells_use_their_reserve_before_giving_up, PASSED,
                   "jrockit-model nursery=4194304"),
        OF_DESIGNS(objects_tenured_for_their_size_teach_nothing, PASSED,
                   "gen large=256 pretenure=on"),
        OF_DESIGNS(new_ratio_sizes_the_young_generation, PASSED, "gen new-ratio=3", "hotspot-model",
                   "jrockit-model", "j9-model"),
        OF_DESIGNS(a_large_nursery_shrinks_as_the_old_space_fills, PASSED,
                   "gen new-ratio=3 bypass=off"),
        OF_DESIGNS(the_slot_log_has_each_store, PASSED, "gen promotion=en-masse"),
        OF_DESIGNS(cards_cost_all_their_slots, PASSED, "gen remset=cards"),
        OF_DESIGNS(an_object_is_listed_once_and_read_whole, PASSED, "gen remset=objects"),
        OF_DESIGNS(a_slot_has_one_entry_until_its_object_is_old, PASSED, "gen remset=entry-table"),
        OF_DESIGNS(lines_keep_what_shares_a_line, PASSED, "gen promotion=en-masse"),
        OF_DESIGNS(mark_sweep_frees_each_cell_in_place, PASSED, "gen old=mark-sweep",
                   "jrockit-model large=8192"),
        OF_DESIGNS(mark_compact_slides, PASSED, "gen old=mark-compact", "hotspot-model"),
        OF_DESIGNS(objects_are_copied_up_to_the_large_size, PASSED, "gen", "gen large=512",
                   "gen large=65536", "jrockit-model"),
        OF_DESIGNS(large_objects_start_young, PASSED, "gen"),
        OF_DESIGNS(large_objects_are_tenured_at_once, PASSED, "gen large-objects=tenured",
                   "jrockit-model"),
        OF_DESIGNS(only_a_site_that_is_seen_to_survive_is_pretenured, PASSED, "gen pretenure=on"),
        OF_DESIGNS(further_threads_steal_work, PASSED, "gen gc-threads=3"),
        OF_DESIGNS(one_thread_works_alone, PASSED, "gen gc-threads=1"),
        OF_DESIGNS(the_survival_curve_is_that_of_the_objects, PASSED, "gen bypass=off"),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
