/* What sets rc-immix apart. Pauses are judged on a simulated clock, which charges for work done. */
#include "tests/gc/scenario.h"
#include "tests/gc/simulated_clock.h"
#include "tests/seed.h"
#include "workloads/core/random.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static gc_heap *heap;
static gc_mutator *mutator;
static uint64_t increments, longest_increment_ns;

static void on_interrupted(const gc_interruption *one) {
    increments++;
    longest_increment_ns = gc_max(longest_increment_ns, one->end_ns - one->start_ns);
}

static void start(gc_config *config, size_t heap_bytes) {
    if (config->spare_cpus == 0)
        simulate_clock(config);
    config->listener.interrupted = on_interrupted;
    heap = create_heap(config, heap_bytes, 1);
    mutator = gc_attach(heap);
}

static void expect_the_goal_met(void) {
    uint64_t goal_ns = gc_heap_config(heap)->options[0].number;
    EXPECT(heard.pauses > 10 && heard.kinds[GC_CYCLE_COUNT] == heard.pauses);
    EXPECT(longest_pause_ns() <= goal_ns && longest_increment_ns <= goal_ns);
    EXPECT(statistic(heap, "fallbacks") == 0);
}

static void only_a_slots_first_store_is_logged(gc_config *config) {
    start(config, 8 * GC_MIB);
    gc_handle old = gc_push(mutator, new_link(mutator));
    churn_until_pause(mutator);
    for (int i = 0; i < 1000; i++) {
        gc_ref young = new_link(mutator);
        gc_store(mutator, young, LINK_NEXT, gc_get(old));
        gc_store(mutator, gc_get(old), LINK_NEXT, young);
    }
    EXPECT(heard.pauses == 1);
    churn_until_pause(mutator);
    EXPECT(statistic(heap, "logged_slots") == 1);
    EXPECT(statistic(heap, "promoted_bytes") == 2 * LINK_SIZE);
}

/* Nothing survives at first. Then everything does, as objects of the costliest size. */
static void sudden_survival_keeps_to_the_goal(gc_config *config) {
    start(config, 64 * GC_MIB);
    churn(mutator, 32 * GC_MIB);
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < 1000000; i++) {
        gc_ref link = gc_alloc(mutator, SITE_LINK, 1, 0);
        gc_init(mutator, link, 0, gc_get(chain));
        gc_set(chain, link);
    }
    expect_the_goal_met();
}

static void long_chains_and_wide_arrays_die_in_pieces(gc_config *config) {
    const size_t count = 400000;
    start(config, 64 * GC_MIB);
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, count);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, count, 0));
    for (size_t i = 0; i < count; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, gc_get(array), i, link);
    }
    churn_until_pause(mutator);
    gc_set(chain, GC_NULL);
    gc_set(array, GC_NULL);
    churn(mutator, 64 * GC_MIB);
    EXPECT(heard.last.heap.after_bytes == 0 && statistic(heap, "traces") == 0 && increments > 1);
    expect_the_goal_met();
}

static void stores_alone_bring_pauses_that_keep_to_the_goal(gc_config *config) {
    const size_t slots = 1000000;
    start(config, 32 * GC_MIB);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, slots, 0));
    gc_handle link = gc_push(mutator, new_link(mutator));
    for (size_t i = 0; i < slots; i++) {
        gc_store(mutator, gc_get(array), i, gc_get(link));
        gc_poll(mutator);
    }
    expect_the_goal_met();
}

/* An array is copied to a new one, and shifted within that, with no safepoint in either. */
static void long_copies_keep_to_the_goal(gc_config *config) {
    const size_t slots = 400000;
    start(config, 64 * GC_MIB);
    gc_handle array = gc_push(mutator, gc_alloc(mutator, SITE_LINK, slots, 0));
    for (size_t i = 0; i < slots; i++) {
        gc_ref link = new_link(mutator);
        gc_store_word(link, LINK_NUMBER, i);
        gc_store(mutator, gc_get(array), i, link);
    }
    gc_ref copy = gc_alloc(mutator, SITE_LINK, slots, 0);
    gc_copy_slots(mutator, copy, 0, gc_get(array), 0, slots);
    gc_set(array, copy);
    churn_until_pause(mutator);
    gc_copy_slots(mutator, gc_get(array), 0, gc_get(array), 1, slots - 1);
    churn(mutator, 32 * GC_MIB);
    for (size_t i = 0; i < slots - 1; i++)
        EXPECT(gc_load_word(gc_load(gc_get(array), i), LINK_NUMBER) == i + 1);
    EXPECT(heard.last.heap.after_bytes == gc_shape_size(slots, 0) + (slots - 1) * LINK_SIZE);
    expect_the_goal_met();
}

/* The lists are interleaved, so no block comes free until most of them have been freed. */
static void a_wait_for_freeing_is_no_fallback(gc_config *config) {
    const size_t lists = 1000;
    start(config, 16 * GC_MIB);
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, lists, 0));
    size_t links = config->collector->usage(heap).usable_bytes / 100 * 95 / LINK_SIZE;
    for (size_t i = 0; i < links; i++) {
        gc_ref link = new_link(mutator);
        gc_init(mutator, link, LINK_NEXT, gc_load(gc_get(table), i % lists));
        gc_store(mutator, gc_get(table), i % lists, link);
    }
    gc_set(table, GC_NULL);
    extend_chain(mutator, table, links / 2);
    EXPECT(statistic(heap, "fallbacks") == 0);
}

/* Each dead node still points at the next. */
static void a_queue_is_not_promoted_behind_its_dead_nodes(gc_config *config) {
    const size_t nodes = 2000000, length = 100;
    start(config, 16 * GC_MIB);
    gc_handle head = gc_push(mutator, new_link(mutator)), tail = gc_push(mutator, gc_get(head));
    for (size_t i = 0; i < nodes; i++) {
        gc_ref link = new_link(mutator);
        gc_store_word(link, LINK_NUMBER, i);
        gc_store(mutator, gc_get(tail), LINK_NEXT, link);
        gc_set(tail, link);
        if (i < length)
            continue;
        gc_set(head, gc_load(gc_get(head), LINK_NEXT));
        EXPECT(gc_load_word(gc_get(head), LINK_NUMBER) == i - length);
    }
    EXPECT(statistic(heap, "promoted_bytes") < nodes * LINK_SIZE / 10);
}

/* Rings replace each other at random. Beside them, a long queue is cut at its head in every step,
 * just ahead of any marker. */
static void replace_rings(size_t rings, size_t steps) {
    uint64_t random = random_scramble(seed);
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, rings, 0));
    gc_handle head = gc_push(mutator, new_link(mutator)), tail = gc_push(mutator, gc_get(head));
    gc_handle first = gc_push(mutator, GC_NULL), ring = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < steps; i++) {
        gc_set(first, new_link(mutator));
        gc_set(ring, gc_get(first));
        extend_chain(mutator, ring, 7);
        gc_store(mutator, gc_get(first), LINK_NEXT, gc_get(ring));
        gc_store(mutator, gc_get(table), i < rings ? i : random_below(&random, rings),
                 gc_get(ring));
        gc_ref node = new_link(mutator), gone = gc_get(head);
        gc_store(mutator, gc_get(tail), LINK_NEXT, node);
        gc_set(tail, node);
        if (i >= rings) {
            gc_set(head, gc_load(gone, LINK_NEXT));
            gc_store(mutator, gone, LINK_NEXT, GC_NULL);
        }
    }
    for (size_t i = 0; i < rings; i++)
        EXPECT(gc_load_word(gc_load(gc_get(table), i), LINK_NUMBER) == 6);
}

static void cycles_are_freed_between_pauses(gc_config *config) {
    const size_t rings = 70000;
    start(config, 2 * rings * (9 * LINK_SIZE + GC_WORD_BYTES));
    replace_rings(rings, 6 * rings);
    EXPECT(statistic(heap, "traces") >= 4);
    expect_the_goal_met();
}

static void a_helper_traces_while_the_mutator_runs(gc_config *config) {
    config->spare_cpus = 2;
    start(config, 4 * GC_MIB);
    replace_rings(6000, 60000);
    EXPECT(statistic(heap, "freed_by_tracing_bytes") > 4 * GC_MIB);
}

/* The mutator only polls after the pause that finds the chain dead. */
static void a_helper_does_the_freeing(gc_config *config) {
    const uint64_t links = 100000;
    config->spare_cpus = 1;
    start(config, 16 * GC_MIB);
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, links);
    churn_until_pause(mutator);
    gc_set(chain, GC_NULL);
    churn_until_pause(mutator);
    while (statistic(heap, "freed_by_counting_bytes") < links * LINK_SIZE)
        sched_yield();
    EXPECT(statistic(heap, "concurrent_cpu_ns") > 0);
}

static void a_stuck_count_is_left_to_the_trace(gc_config *config) {
    start(config, 8 * GC_MIB);
    for (size_t references = 62; references <= 63; references++) {
        gc_handle holder = gc_push(mutator, gc_alloc(mutator, SITE_LINK, references, 0));
        gc_ref link = new_link(mutator);
        for (size_t i = 0; i < references; i++)
            gc_store(mutator, gc_get(holder), i, link);
        churn_until_pause(mutator);
        gc_pop(mutator);
        churn(mutator, 2 * GC_MIB);
        EXPECT(heard.last.heap.after_bytes == (references == 63 ? LINK_SIZE : 0));
    }
    gc_collect(mutator);
    EXPECT(statistic(heap, "freed_by_tracing_bytes") == LINK_SIZE);
}

/* Most of the heap is left in blocks that are a sixteenth full. Then it fills with objects that no
 * hole there can take. */
static void sparse_blocks_are_evacuated(gc_config *config) {
    const size_t links = 700000, kept = links / 16, buffers = 3000;
    config->verify = true;
    start(config, 32 * GC_MIB);
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, links, 0));
    for (size_t i = 0; i < links; i++) {
        gc_ref link = new_link(mutator);
        gc_store_word(link, LINK_NUMBER, i);
        gc_store(mutator, gc_get(table), i, link);
    }
    for (size_t i = 0; i < links; i++) {
        if (i % 16)
            gc_store(mutator, gc_get(table), i, GC_NULL);
        gc_poll(mutator);
    }
    for (size_t i = 0; i < buffers; i++) {
        gc_ref buffer = gc_alloc(mutator, SITE_LINK, 0, 5000);
        gc_store(mutator, gc_get(table), 16 * i + 1, buffer);
        churn(mutator, 5000);
    }
    for (size_t i = 0; i < kept; i++)
        EXPECT(gc_load_word(gc_load(gc_get(table), 16 * i), LINK_NUMBER) == 16 * i);
    EXPECT(statistic(heap, "evacuated_bytes") > kept * LINK_SIZE / 4);
    expect_the_goal_met();
}

/* Each array is a cycle, and takes over half of the heap. */
static void a_trace_that_comes_too_late_is_a_reported_fallback(gc_config *config) {
    start(config, 8 * GC_MIB);
    for (int i = 0; i < 5; i++) {
        gc_ref array = gc_alloc(mutator, SITE_GARBAGE, 1, 9 * GC_MIB / 2);
        gc_init(mutator, array, 0, array);
    }
    uint64_t fallbacks = heard.kinds[GC_CYCLE_FALLBACK] + heard.kinds[GC_CYCLE_FULL_FALLBACK];
    EXPECT(fallbacks > 0 && statistic(heap, "fallbacks") == fallbacks);
}

#define BY_DEFAULT(run) OF_DESIGNS(run, PASSED, "rc-immix")
#define AT_TWO_GOALS(run) OF_DESIGNS(run, PASSED, "rc-immix", "rc-immix pause=200000")

int main(void) {
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        BY_DEFAULT(only_a_slots_first_store_is_logged),
        AT_TWO_GOALS(sudden_survival_keeps_to_the_goal),
        AT_TWO_GOALS(long_chains_and_wide_arrays_die_in_pieces),
        AT_TWO_GOALS(stores_alone_bring_pauses_that_keep_to_the_goal),
        AT_TWO_GOALS(long_copies_keep_to_the_goal),
        BY_DEFAULT(a_wait_for_freeing_is_no_fallback),
        BY_DEFAULT(a_queue_is_not_promoted_behind_its_dead_nodes),
        AT_TWO_GOALS(cycles_are_freed_between_pauses),
        BY_DEFAULT(a_helper_traces_while_the_mutator_runs),
        BY_DEFAULT(a_helper_does_the_freeing),
        BY_DEFAULT(a_stuck_count_is_left_to_the_trace),
        BY_DEFAULT(sparse_blocks_are_evacuated),
        BY_DEFAULT(a_trace_that_comes_too_late_is_a_reported_fallback),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
