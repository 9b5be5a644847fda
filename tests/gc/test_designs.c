/* What sets the collectors other than gen apart, as seen from a mutator. */
#include "tests/gc/scenario.h"
#include "workloads/core/random.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static gc_heap *heap;
static gc_mutator *mutator;

static void start(gc_config *config, size_t heap_bytes) {
    heap = create_heap(config, heap_bytes, 1);
    mutator = gc_attach(heap);
}

/* concurrent */

static void await_remark(void) {
    for (uint64_t remarks = heard.kinds[GC_CYCLE_REMARK]; heard.kinds[GC_CYCLE_REMARK] == remarks;
         sched_yield())
        gc_poll(mutator);
}

/* With start=50, the chain is built before a cycle begins. The mutator then only polls. */
static void the_collectors_thread_does_the_marking(gc_config *config) {
    const uint64_t links = 200000;
    start(config, 16 * GC_MIB);
    extend_chain(mutator, gc_push(mutator, GC_NULL), links);
    churn_until_pause(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_INITIAL_MARK && heard.last.cycles == 0);
    await_remark();
    EXPECT(heard.pauses == 2 && heard.last.cycles == 1);
    EXPECT(heard.last.heap.after_bytes - links * LINK_SIZE <= LINK_SIZE);
    EXPECT(statistic(heap, "concurrent_cpu_ns") > 0 && statistic(heap, "fallbacks") == 0);
}

/* The far end of the chain is moved to a new object, which the marker will not scan. */
static void the_barrier_saves_what_is_moved_behind_the_marker(gc_config *config) {
    config->verify = true;
    start(config, 16 * GC_MIB);
    gc_handle chain = gc_push(mutator, GC_NULL), hideout = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, 2);
    gc_ref last_but_one = gc_get(chain); /* nothing moves, and the chain holds it */
    extend_chain(mutator, chain, 200000);
    churn_until_pause(mutator);
    gc_ref fresh = new_link(mutator);
    gc_init(mutator, fresh, LINK_NEXT, gc_load(last_but_one, LINK_NEXT));
    gc_store(mutator, last_but_one, LINK_NEXT, GC_NULL);
    gc_set(hideout, fresh);
    churn(mutator, 16 * GC_MIB);
    expect_chain(gc_load(gc_get(hideout), LINK_NEXT), 1);
}

static void a_cycle_that_starts_too_late_is_a_reported_fallback(gc_config *config) {
    start(config, 8 * GC_MIB);
    for (int i = 0; i < 20; i++)
        gc_alloc(mutator, SITE_GARBAGE, 0, 3 * GC_MIB);
    EXPECT(heard.pauses > 5 && heard.kinds[GC_CYCLE_FULL_FALLBACK] == heard.pauses);
    EXPECT(statistic(heap, "fallbacks") == heard.pauses);
}

/* Cycles go on until every helper has marked something. */
static void each_spare_cpu_gets_a_marker(gc_config *config) {
    config->spare_cpus = 3;
    start(config, 32 * GC_MIB);
    for (int i = 0; i < 200; i++)
        extend_chain(mutator, gc_push(mutator, GC_NULL), 2000);
    EXPECT(heap->helpers == 3);
    /* A marker's stack is mapped when it first gets work. */
    for (unsigned i = 1; i <= 3; i++) {
        while (heard.last.kind != GC_CYCLE_REMARK || !gc_mutator_at(heap, i)->work.items) {
            churn_until_pause(mutator);
            if (heard.last.kind == GC_CYCLE_INITIAL_MARK)
                await_remark();
        }
    }
    EXPECT(heard.kinds[GC_CYCLE_FALLBACK] == 0);
}

/* immix */

static gc_handle leave_one_link_in_64(size_t links) {
    gc_handle kept = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < links; i++) {
        gc_ref link = new_link(mutator);
        if (i % 64 == 0) {
            gc_init(mutator, link, LINK_NEXT, gc_get(kept));
            gc_store_word(link, LINK_NUMBER, i / 64);
            gc_set(kept, link);
        }
    }
    return kept;
}

static void free_lines_are_filled_and_nothing_moves(gc_config *config) {
    start(config, 16 * GC_MIB);
    gc_handle kept = leave_one_link_in_64(6400);
    gc_ref last = gc_get(kept);
    gc_collect(mutator);
    EXPECT(gc_same(last, gc_get(kept)) && new_link(mutator).object < last.object);
    expect_chain(gc_get(kept), 100);
}

/* No hole is used between the two collections, so the second moves the links together. */
static void unused_sparse_blocks_are_evacuated(gc_config *config) {
    const size_t kept_links = 4000;
    config->verify = true;
    start(config, 16 * GC_MIB);
    gc_handle kept = leave_one_link_in_64(64 * kept_links);
    gc_collect(mutator);
    EXPECT(statistic(heap, "evacuated_bytes") == 0);
    gc_collect(mutator);
    EXPECT(statistic(heap, "evacuated_bytes") == kept_links * LINK_SIZE);
    EXPECT(heard.last.heap.after_bytes < kept_links * LINK_SIZE * 101 / 100);
    expect_chain(gc_get(kept), kept_links);
}

/* The old link is dead, but only a major collection can tell. */
static void sticky_marks_keep_the_old_and_what_they_hold(gc_config *config) {
    config->verify = true;
    start(config, 16 * GC_MIB);
    gc_handle old = gc_push(mutator, new_link(mutator));
    gc_collect(mutator);
    gc_ref young = gc_alloc(mutator, SITE_LINK, 0, 4000);
    gc_store(mutator, gc_get(old), LINK_NEXT, young);
    gc_pop(mutator);
    churn_until_pause(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_MINOR && heard.last.heap.after_bytes > 4000);
    gc_collect(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_MAJOR && heard.last.heap.after_bytes == 0);
}

/* beltway */

/* Chains die at every age, so every belt fills. */
static void survivors_climb_the_belts(gc_config *config) {
    const size_t chains = 4000;
    start(config, 16 * GC_MIB);
    gc_handle kept = gc_push(mutator, gc_alloc(mutator, SITE_LINK, chains, 0));
    for (uint64_t random = 1, made = 0; made < 80 * chains; made++) {
        extend_chain(mutator, gc_push(mutator, GC_NULL), 50);
        gc_ref chain = gc_pop(mutator);
        gc_store(mutator, gc_get(kept), random_below(&random, chains), chain);
    }
    EXPECT(statistic(heap, "belt_1_increments") > statistic(heap, "belt_2_increments"));
    EXPECT(statistic(heap, "belt_2_increments") > statistic(heap, "belt_3_increments"));
    EXPECT(statistic(heap, "belt_3_increments") > 0);
}

typedef struct moves {
    bool oldest, youngest;
} moves;

static moves what_the_first_collection_moves(gc_config *config) {
    start(config, 16 * GC_MIB);
    gc_handle oldest = gc_push(mutator, new_link(mutator)), youngest = gc_push(mutator, GC_NULL);
    gc_ref oldest_was = gc_get(oldest), youngest_was = GC_NULL;
    for (gc_ref link = new_link(mutator); heard.pauses == 0; link = new_link(mutator))
        gc_set(youngest, youngest_was = link);
    EXPECT(heard.last.kind == GC_CYCLE_INCREMENT && statistic(heap, "increments") == 1);
    return (moves){!gc_same(oldest_was, gc_get(oldest)), !gc_same(youngest_was, gc_get(youngest))};
}

static void a_nursery_is_collected_whole(gc_config *config) {
    moves moved = what_the_first_collection_moves(config);
    EXPECT(moved.oldest && moved.youngest && heard.last.heap.before_bytes < 4 * GC_MIB);
}

static void older_first_leaves_the_youngest_alone(gc_config *config) {
    moves moved = what_the_first_collection_moves(config);
    EXPECT(moved.oldest && !moved.youngest && heard.last.heap.before_bytes > 12 * GC_MIB);
}

/* Each ring is longer than an increment, so every part of it is held by another. */
static void cycles_across_increments_take_a_full_collection(gc_config *config) {
    start(config, 16 * GC_MIB);
    gc_handle first = gc_push(mutator, GC_NULL), chain = gc_push(mutator, GC_NULL);
    for (int round = 0; round < 20; round++) {
        gc_set(first, new_link(mutator));
        gc_set(chain, gc_get(first));
        extend_chain(mutator, chain, 3 * GC_MIB / LINK_SIZE);
        gc_store(mutator, gc_get(first), LINK_NEXT, gc_get(chain));
    }
    EXPECT(statistic(heap, "flips") > 0 && statistic(heap, "full_collections") > 0);
}

/* refcount */

static void counting_frees_the_old_without_a_trace(gc_config *config) {
    const uint64_t links = 100000;
    start(config, 16 * GC_MIB);
    gc_handle holder = gc_push(mutator, new_link(mutator)), chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, links);
    gc_store(mutator, gc_get(holder), LINK_NEXT, gc_pop(mutator));
    churn_until_pause(mutator);
    EXPECT(heard.last.heap.after_bytes == (1 + links) * LINK_SIZE);
    gc_store(mutator, gc_get(holder), LINK_NEXT, GC_NULL);
    churn_until_pause(mutator);
    EXPECT(heard.last.heap.after_bytes == LINK_SIZE && statistic(heap, "backup_traces") == 0);
}

/* Each size holds a run of cells that has been granted and is hardly used. */
static void an_epoch_is_of_bytes_allocated(gc_config *config) {
    const size_t epoch_bytes = 64 * GC_KIB;
    start(config, 16 * GC_MIB);
    for (size_t i = 0; heard.pauses < 100; i++)
        gc_alloc(mutator, SITE_GARBAGE, 0, 8 + i % 12 * 8);
    uint64_t mean_bytes = gc_heap_totals(heap).allocated_bytes / heard.pauses;
    EXPECT(mean_bytes >= epoch_bytes && mean_bytes < epoch_bytes / 4 * 5);
}

static void make_cycles(gc_config *config) {
    start(config, 4 * GC_MIB);
    for (size_t i = 0; i < 16 * GC_MIB / LINK_SIZE; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, link, LINK_NEXT, link);
    }
    EXPECT(statistic(heap, "freed_by_counting_bytes") == 0 && statistic(heap, "backup_traces") > 2);
}

static void a_stuck_count_is_mended_by_the_trace(gc_config *config) {
    const size_t holders = 100;
    start(config, 4 * GC_MIB);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, holders, 0));
    gc_ref popular = new_link(mutator);
    for (size_t i = 0; i < holders; i++)
        gc_store(mutator, gc_get(array), i, popular);
    churn_until_pause(mutator);
    uint64_t held_bytes = heard.last.heap.after_bytes;
    for (size_t i = 1; i < holders; i++)
        gc_store(mutator, gc_get(array), i, GC_NULL);
    gc_collect(mutator);
    EXPECT(heard.last.heap.after_bytes == held_bytes);
    gc_store(mutator, gc_get(array), 0, GC_NULL);
    churn_until_pause(mutator);
    EXPECT(heard.last.heap.after_bytes == held_bytes - LINK_SIZE);
}

/* The heap may grow in a pause that has already allocated an object. */
static void growing_leaves_the_new_objects_as_they_are(gc_config *config) {
    config->min_bytes = 2 * GC_MIB;
    start(config, 16 * GC_MIB);
    churn_until_pause(mutator);
    config->collector->resize(heap, heap->size_bytes = 4 * GC_MIB);
    gc_collect(mutator);
    EXPECT(heard.last.heap.after_bytes == 0);
    EXPECT(statistic(heap, "freed_by_counting_bytes") == gc_heap_totals(heap).allocated_bytes);
}

static gc_handle contested;

static void *overwrite_one_slot(void *unused) {
    gc_mutator *self = gc_attach(heap);
    for (int i = 0; i < 200000; i++) {
        gc_ref link = new_link(self);
        gc_store(self, gc_get(contested), LINK_NEXT, link);
        gc_poll(self);
    }
    gc_detach(self);
    return NULL;
}

/* A reference that two threads both took for theirs to drop would leave another never dropped. */
static void racing_stores_lose_no_count(gc_config *config) {
    heap = create_heap(config, 16 * GC_MIB, 3);
    mutator = gc_attach(heap);
    contested = gc_push(mutator, new_link(mutator));
    churn_until_pause(mutator);
    gc_block(mutator);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        EXPECT(pthread_create(&threads[i], NULL, overwrite_one_slot, NULL) == 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    gc_unblock(mutator);
    churn_until_pause(mutator);
    EXPECT(heard.last.heap.after_bytes == 2 * LINK_SIZE);
}

/* region */

static gc_ref link_in_new_scope(gc_ref within) {
    gc_open_scope(mutator, within);
    return new_link(mutator);
}

static uint64_t bytes_in_use(void) {
    gc_totals totals = gc_heap_totals(heap);
    return totals.allocated_bytes - totals.released_bytes;
}

static void scopes_start_at_1k_and_close_in_any_order(gc_config *config) {
    config->verify = true;
    start(config, 0);
    gc_ref first = link_in_new_scope(GC_NULL), second = link_in_new_scope(GC_NULL);
    EXPECT(bytes_in_use() == 2 * GC_KIB);
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, 10000);
    gc_enter_scope(mutator, first);
    churn(mutator, GC_MIB);
    gc_close_scope(mutator, first);
    churn(mutator, 100 * GC_KIB);
    expect_chain(gc_get(chain), 10000);
    uint64_t before = bytes_in_use();
    gc_close_scope(mutator, second);
    EXPECT(before - bytes_in_use() >= 10000 * LINK_SIZE && bytes_in_use() < 140 * GC_KIB);
}

static void an_inner_scope_may_point_outwards(gc_config *config) {
    start(config, 0);
    gc_ref outermost = new_link(mutator), outer = link_in_new_scope(GC_NULL);
    gc_ref inner = link_in_new_scope(link_in_new_scope(outer));
    gc_store(mutator, inner, LINK_NEXT, outer);
    gc_store(mutator, inner, LINK_NEXT, outermost);
    gc_store_owned(mutator, outermost, LINK_NEXT, outer);
    EXPECT(gc_same(gc_load_owned(outermost, LINK_NEXT), outer));
    EXPECT(!gc_same(outermost.object->slots[LINK_NEXT], outer));
}

static void pointing_inwards(gc_config *config) {
    start(config, 0);
    gc_ref outer = link_in_new_scope(GC_NULL), inner = link_in_new_scope(outer);
    gc_store(mutator, outer, LINK_NEXT, inner);
}

static void pointing_at_a_sibling(gc_config *config) {
    start(config, 0);
    gc_ref first = link_in_new_scope(GC_NULL), second = link_in_new_scope(GC_NULL);
    gc_init(mutator, second, LINK_NEXT, first);
}

static void closing_the_outer_scope_first(gc_config *config) {
    start(config, 0);
    gc_ref outer = link_in_new_scope(GC_NULL);
    link_in_new_scope(outer);
    gc_close_scope(mutator, outer);
}

/* pool, and region */

static void writing_to_what_was_freed(gc_config *config) {
    config->verify = true;
    start(config, 0);
    gc_ref link = link_in_new_scope(GC_NULL);
    gc_release(mutator, link);
    gc_close_scope(mutator, link);
    gc_store_word(link, LINK_NUMBER, 1);
    link_in_new_scope(GC_NULL);
}

/* With room for 100 links. */
static void a_pool_serves_its_own_type_up_to_its_bound(gc_config *config) {
    start(config, 0);
    gc_ref links[150];
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < 150; i++)
            links[i] = new_link(mutator);
        for (size_t i = 0; i < 150; i++)
            gc_release(mutator, links[i]);
    }
    EXPECT(statistic(heap, "mallocs") == 150 + 50 + 50);
    gc_release(mutator, gc_alloc(mutator, SITE_LINK, LINK_SLOTS + 1, LINK_BYTES));
    EXPECT(statistic(heap, "mallocs") == 251);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        OF_DESIGNS(the_collectors_thread_does_the_marking, PASSED, "concurrent start=50"),
        OF_DESIGNS(the_barrier_saves_what_is_moved_behind_the_marker, PASSED,
                   "concurrent start=50"),
        OF_DESIGNS(a_cycle_that_starts_too_late_is_a_reported_fallback, PASSED,
                   "concurrent start=100"),
        OF_DESIGNS(each_spare_cpu_gets_a_marker, PASSED, "concurrent start=50"),
        OF_DESIGNS(free_lines_are_filled_and_nothing_moves, PASSED, "immix"),
        OF_DESIGNS(unused_sparse_blocks_are_evacuated, PASSED, "immix", "immix sticky=on"),
        OF_DESIGNS(sticky_marks_keep_the_old_and_what_they_hold, PASSED, "immix sticky=on"),
        OF_DESIGNS(survivors_climb_the_belts, PASSED, "beltway belts=5.10.20"),
        OF_DESIGNS(a_nursery_is_collected_whole, PASSED, "beltway"),
        OF_DESIGNS(older_first_leaves_the_youngest_alone, PASSED, "older-first"),
        OF_DESIGNS(cycles_across_increments_take_a_full_collection, PASSED, "older-first"),
        OF_DESIGNS(counting_frees_the_old_without_a_trace, PASSED, "refcount"),
        OF_DESIGNS(an_epoch_is_of_bytes_allocated, PASSED, "refcount epoch=65536"),
        OF_DESIGNS(make_cycles, PASSED, "refcount"),
        OF_DESIGNS(make_cycles, RAN_OUT, "refcount cycles=off"),
        OF_DESIGNS(a_stuck_count_is_mended_by_the_trace, PASSED, "refcount"),
        OF_DESIGNS(growing_leaves_the_new_objects_as_they_are, PASSED, "refcount"),
        OF_DESIGNS(racing_stores_lose_no_count, PASSED, "refcount"),
        OF_DESIGNS(scopes_start_at_1k_and_close_in_any_order, PASSED, "region"),
        OF_DESIGNS(an_inner_scope_may_point_outwards, PASSED, "region"),
        OF_DESIGNS(pointing_inwards, FOUND_CORRUPT, "region"),
        OF_DESIGNS(pointing_at_a_sibling, FOUND_CORRUPT, "region"),
        OF_DESIGNS(closing_the_outer_scope_first, FOUND_CORRUPT, "region"),
        OF_DESIGNS(writing_to_what_was_freed, FOUND_CORRUPT, "region", "pool"),
        OF_DESIGNS(a_pool_serves_its_own_type_up_to_its_bound, PASSED, "pool keep=2400"),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
