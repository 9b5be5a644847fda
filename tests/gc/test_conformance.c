/* What every collector must do. It is compiled once for each family. */
#include "gc/collectors/gen/design.h"
#include "gc/core/os.h"
#include "gc/family.h"
#include "tests/gc/finalizers.h"
#include "tests/gc/heap_ladder.h"
#include "tests/gc/random_graph.h"
#include "tests/gc/scenario.h"
#include "tests/seed.h"
#include "workloads/core/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void play(gc_config *config, size_t heap_bytes, unsigned threads, unsigned steps) {
#ifdef __SANITIZE_THREAD__
    steps /= 4;
#endif
    /* A nursery, a reserve, and an open block for each size and thread leave it too little. */
    if (config->collector->configure == gen_configure &&
        config->options[GEN_OLD].number == GEN_MARK_SWEEP)
        heap_bytes *= 2;
    gc_heap *heap = create_heap(config, heap_bytes, threads + 1);
    graph_play graph = {seed, threads, .generations = 3, steps, .live_bytes = 1536 * GC_KIB};
    EXPECT(play_random_graph(heap, graph) > 0);
    EXPECT(heard.pauses > 1 || !collects(config));
    if (config->verify && is_built_in_collector(config))
        EXPECT(gc_heap_totals(heap).verifications >=
               (config->collector->real_time ? heard.finishing_pauses : heard.pauses));
    if (!config->collector->outside)
        gc_heap_destroy(heap);
}

static void graph_on_one_thread(gc_config *config) {
    config->verify = true;
    play(config, 8 * GC_MIB, 1, 40000);
}

static void graph_shared_by_threads(gc_config *config) {
    config->verify = true;
    play(config, 10 * GC_MIB, 3, 15000);
}

/* Unverified, collections are short and frequent enough to race with the threads that come and go.
 */
static void graph_with_collector_threads(gc_config *config) {
    config->spare_cpus = 2;
    play(config, 10 * GC_MIB, 2, 40000);
}

static void graph_on_more_threads_than_cpus(gc_config *config) {
    config->cpus = 2;
    play(config, 32 * GC_MIB, 24, 2500);
}

static void graph_under_stress(gc_config *config) {
    config->verify = true;
    config->stress_bytes = 32 * GC_KIB;
    play(config, 10 * GC_MIB, 2, 1200);
}

static void graph_in_a_growing_heap(gc_config *config) {
    config->verify = true;
    config->min_bytes = 2 * GC_MIB;
    play(config, 256 * GC_MIB, 2, 6000);
}

static void long_chain(gc_config *config) {
    const uint64_t links = 1000000;
    gc_mutator *mutator = gc_attach(create_heap(config, 80 * GC_MIB, 1));
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, links);
    gc_collect(mutator);
    churn(mutator, 8 * GC_MIB);
    expect_chain(gc_get(chain), links);
}

static void wide_array(gc_config *config) {
    const size_t slots = 500000;
    config->spare_cpus = 1;
    gc_mutator *mutator = gc_attach(create_heap(config, 64 * GC_MIB, 1));
    gc_handle array = gc_push(mutator, gc_alloc(mutator, 0, slots, 0));
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < slots; i++) {
        gc_set(chain, GC_NULL);
        extend_chain(mutator, chain, i % 3);
        gc_store(mutator, gc_get(array), i, gc_get(chain));
    }
    gc_collect(mutator);
    churn(mutator, 8 * GC_MIB);
    for (size_t i = 0; i < slots; i++)
        expect_chain(gc_load(gc_get(array), i), i % 3);
}

/* Runs of objects and of nulls, each of 1 to 512 slots, at every alignment. */
static void sparse_array(gc_config *config) {
    const size_t slots = 100000 + seed % 512;
    config->verify = true;
    gc_mutator *mutator = gc_attach(create_heap(config, 32 * GC_MIB, 1));
    gc_handle array = gc_push(mutator, gc_alloc(mutator, 0, slots, 0));
    gc_handle chain = gc_push(mutator, GC_NULL);
    uint8_t *links = calloc(slots, 1);
    uint64_t random = random_scramble(seed);
    for (size_t i = 0, run_end = 0, runs = 0; i < slots; i++) {
        if (i == run_end) {
            run_end += 1 + random_below(&random, UINT64_C(1) << random_below(&random, 10));
            runs++;
        }
        links[i] = runs % 2;
        gc_set(chain, GC_NULL);
        extend_chain(mutator, chain, links[i]);
        gc_store(mutator, gc_get(array), i, gc_get(chain));
    }
    gc_collect(mutator);
    churn(mutator, 2 * GC_MIB);
    for (size_t i = 0; i < slots; i++)
        expect_chain(gc_load(gc_get(array), i), links[i]);
    free(links);
}

static void dead_cycles_are_reclaimed(gc_config *config) {
    only_if(collects(config));
    gc_mutator *mutator = gc_attach(create_heap(config, 8 * GC_MIB, 1));
    gc_handle first = gc_push(mutator, GC_NULL), chain = gc_push(mutator, GC_NULL);
    for (int round = 0; round < 100; round++) {
        gc_set(first, new_link(mutator));
        gc_set(chain, gc_get(first));
        extend_chain(mutator, chain, 20000);
        gc_store(mutator, gc_get(first), LINK_NEXT, gc_get(chain));
    }
    EXPECT(heard.collected_bytes > 100 * 20000 * LINK_SIZE - 8 * GC_MIB);
}

static void bytes_add_up(gc_config *config) {
    only_if(is_built_in_collector(config));
    const uint64_t links = 100000, garbage = 1000000;
    gc_heap *heap = create_heap(config, 16 * GC_MIB, 1);
    gc_mutator *mutator = gc_attach(heap);
    extend_chain(mutator, gc_push(mutator, GC_NULL), links);
    churn(mutator, garbage * LINK_SIZE);
    gc_collect(mutator);
    uint64_t after_bytes = heard.last.heap.after_bytes;
    EXPECT(gc_heap_totals(heap).allocated_bytes == (links + garbage) * LINK_SIZE);
    EXPECT(heard.collected_bytes + after_bytes == (links + garbage) * LINK_SIZE);
    EXPECT(after_bytes >= links * LINK_SIZE && after_bytes < links * LINK_SIZE * 101 / 100);
}

static void released_bytes_match(gc_config *config) {
    only_if(config->collector->reclamation == GC_MANUAL);
    gc_heap *heap = create_heap(config, 0, 1);
    gc_mutator *mutator = gc_attach(heap);
    churn(mutator, 1000 * LINK_SIZE);
    gc_release(mutator, gc_alloc(mutator, 0, 0, GC_MIB));
    gc_totals totals = gc_heap_totals(heap);
    EXPECT(totals.allocated_bytes >= 1000 * LINK_SIZE + GC_MIB);
    EXPECT(totals.released_bytes == totals.allocated_bytes);
}

static void heap_grows_only_as_needed(gc_config *config) {
    only_if(collects(config));
    const uint64_t links = 8 * GC_MIB / LINK_SIZE;
    config->min_bytes = 2 * GC_MIB;
    gc_mutator *mutator = gc_attach(create_heap(config, 1024 * GC_MIB, 1));
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, links);
    churn(mutator, 64 * GC_MIB);
    expect_chain(gc_get(chain), links);
    uint64_t committed_bytes = heard.last.heap.committed_bytes;
    EXPECT(committed_bytes > 8 * GC_MIB && committed_bytes < 40 * GC_MIB);
}

static void endless_chain(gc_config *config) {
    only_if(collects(config));
    gc_mutator *mutator = gc_attach(create_heap(config, 4 * GC_MIB, 1));
    extend_chain(mutator, gc_push(mutator, GC_NULL), 4 * GC_MIB / LINK_SIZE);
}

static void object_larger_than_the_heap(gc_config *config) {
    only_if(collects(config));
    gc_alloc(gc_attach(create_heap(config, 4 * GC_MIB, 1)), 0, 0, 4 * GC_MIB);
}

static void heap_of_one_page(gc_config *config) {
    only_if(collects(config));
    churn(gc_attach(create_heap(config, 4 * GC_KIB, 1)), GC_MIB);
}

/* An object may stay young through one full collection. */
static void make_all_old(gc_mutator *mutator) {
    gc_collect(mutator);
    gc_collect(mutator);
}

/* The object's only reference is written without the barrier, into an old object. */
static void dropped_barrier(gc_config *config) {
    only_if(is_built_in_collector(config));
    config->verify = true;
    gc_mutator *mutator = gc_attach(create_heap(config, 8 * GC_MIB, 1));
    gc_handle old = gc_push(mutator, new_link(mutator));
    make_all_old(mutator);
    EXPECT(heard.last.young.max_bytes > 0 || config->collector->configure != gen_configure);
    only_if(heard.last.young.max_bytes > 0);
    gc_ref young = new_link(mutator);
    gc_get(old).object->slots[LINK_NEXT] = young;
    churn(mutator, 8 * GC_MIB);
}

/* A reference is kept across a collection without a handle. */
static void stale_reference(gc_config *config) {
    only_if(is_built_in_collector(config));
    config->verify = true;
    gc_mutator *mutator = gc_attach(create_heap(config, 8 * GC_MIB, 1));
    gc_ref unrooted = new_link(mutator);
    gc_collect(mutator);
    gc_push(mutator, unrooted);
    gc_collect(mutator);
}

/* The live set leaves 1% of what the collector can use. */
static void nearly_full_heap(gc_config *config) {
    only_if(is_built_in_collector(config));
    /* These get by without full collections. */
    only_if(config->collector->reclamation != GC_COUNTING && strcmp(gc_family_name, "ranked") != 0);
    gc_heap *heap = create_heap(config, 16 * GC_MIB, 1);
    gc_mutator *mutator = gc_attach(heap);
    size_t usable_bytes = config->collector->usage(heap).usable_bytes;
    extend_chain(mutator, gc_push(mutator, GC_NULL), usable_bytes / 100 * 99 / LINK_SIZE);
    gc_handle passing = gc_push(mutator, GC_NULL);
    for (int round = 0; round < 200; round++) {
        gc_set(passing, GC_NULL);
        extend_chain(mutator, passing, 2000);
        churn(mutator, GC_MIB);
    }
}

/* The little room that two collections left runs out at once, but the third frees everything. */
static void full_heap_that_empties(gc_config *config) {
    const char *name = config->collector->name;
    only_if(!strcmp(name, "marksweep") || !strcmp(name, "markcompact") ||
            !strcmp(name, "semispace"));
    gc_heap *heap = create_heap(config, 16 * GC_MIB, 1);
    gc_mutator *mutator = gc_attach(heap);
    gc_handle chain = gc_push(mutator, GC_NULL);
    size_t usable_bytes = config->collector->usage(heap).usable_bytes;
    extend_chain(mutator, chain, usable_bytes / 1000 * 985 / LINK_SIZE);
    gc_collect(mutator);
    gc_collect(mutator);
    EXPECT(heap->futile_cycles == GC_FUTILE_CYCLES - 1);
    gc_set(chain, GC_NULL);
    churn(mutator, usable_bytes);
}

/* Four of these fill a block, and waste nearly a fifth of it. All survive, in a heap that is little
 * more than the collector's reserves. */
static void awkward_sizes(gc_config *config) {
    only_if(is_built_in_collector(config));
    only_if(strcmp(config->collector->name, "gen") != 0 ||
            gc_settings_parse(config->options, config->collector->options, "nursery=4194304"));
    gc_config roomy = *config;
    size_t usable_bytes =
        config->collector->usage(create_heap(&roomy, 11 * GC_MIB, 1)).usable_bytes;
    gc_mutator *mutator =
        gc_attach(create_heap(config, 11 * GC_MIB - usable_bytes + 64 * GC_KIB, 1));
    for (gc_handle chain = gc_push(mutator, GC_NULL);;) {
        gc_ref link = gc_alloc(mutator, 0, LINK_SLOTS, 6600);
        gc_init(mutator, link, LINK_NEXT, gc_get(chain));
        gc_set(chain, link);
    }
}

static void stores_alone_bring_a_minor_collection(gc_config *config) {
    only_if(is_built_in_collector(config));
    gc_mutator *mutator = gc_attach(create_heap(config, 8 * GC_MIB, 1));
    gc_handle old = gc_push(mutator, new_link(mutator));
    make_all_old(mutator);
    only_if(strcmp(gc_family_name, "generational") == 0 &&
            config->collector->configure == gen_configure);
    gc_handle young = gc_push(mutator, new_link(mutator));
    for (int i = 0; i < 1000000; i++) {
        gc_store(mutator, gc_get(old), LINK_NEXT, gc_get(young));
        gc_poll(mutator);
    }
    /* The second minor collection promotes it. */
    EXPECT(heard.pauses == 4 && heard.last.kind == GC_CYCLE_MINOR);
}

/* Everything survives for a while, which makes a generational collector bypass its nursery. Objects
 * of that time must be old after every kind of cycle, or their stores go unseen. */
static void survivors_under_stress(gc_config *config) {
    only_if(is_built_in_collector(config));
    enum { KEPT = 2000 };
    config->verify = true;
    config->stress_bytes = 16 * GC_KIB;
    gc_mutator *mutator = gc_attach(create_heap(config, 2 * GC_MIB, 1));
    gc_handle kept = gc_push(mutator, gc_alloc(mutator, 0, KEPT, 0));
    for (size_t i = 0; i < 150000; i++) {
        gc_ref link = new_link(mutator);
        gc_store(mutator, gc_get(kept), i % KEPT, link);
        gc_ref earlier = gc_load(gc_get(kept), (i + KEPT / 2) % KEPT);
        if (!gc_is_null(earlier))
            gc_store(mutator, earlier, LINK_NEXT, link);
    }
}

/* Scenarios for two threads. The main one owns `shared`. */
static gc_heap *shared_heap;
static gc_handle shared;
static _Atomic uint64_t step;

static pthread_t start_partner(gc_config *config, gc_mutator **mutator, void *(*partner)(void *)) {
    only_if(is_built_in_collector(config));
    shared_heap = create_heap(config, 16 * GC_MIB, 2);
    *mutator = gc_attach(shared_heap);
    shared = gc_push(*mutator, GC_NULL);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, partner, NULL) == 0);
    return thread;
}

static void await_step(gc_mutator *mutator, uint64_t awaited) {
    for (; step < awaited; sched_yield())
        gc_poll(mutator);
}

enum { RIVAL_ROUNDS = 100, RIVAL_OBJECTS = 900 };

static void *root_the_same_objects(void *unused) {
    gc_mutator *mutator = gc_attach(shared_heap);
    for (uint64_t round = 0; round < RIVAL_ROUNDS; round++) {
        await_step(mutator, 4 * round + 1);
        for (size_t i = 0; i < RIVAL_OBJECTS; i++)
            gc_push(mutator, gc_load(gc_get(shared), i));
        step++;
        await_step(mutator, 4 * round + 3);
        for (size_t i = RIVAL_OBJECTS; i-- > 0;)
            EXPECT(gc_same(gc_pop(mutator), gc_load(gc_get(shared), i)));
        step++;
    }
    gc_detach(mutator);
    return NULL;
}

static void objects_reached_by_two_threads_stay_one(gc_config *config) {
    gc_mutator *mutator;
    pthread_t partner = start_partner(config, &mutator, root_the_same_objects);
    for (uint64_t round = 0; round < RIVAL_ROUNDS; round++) {
        gc_set(shared, gc_alloc(mutator, 0, RIVAL_OBJECTS, 0));
        for (size_t i = 0; i < RIVAL_OBJECTS; i++) {
            gc_ref object = gc_alloc(mutator, 0, 0, 200);
            gc_store(mutator, gc_get(shared), i, object);
        }
        step++;
        await_step(mutator, 4 * round + 2);
        gc_collect(mutator);
        step++;
        await_step(mutator, 4 * round + 4);
    }
    pthread_join(partner, NULL);
}

static void *block_and_unblock(void *unused) {
    gc_mutator *mutator = gc_attach(shared_heap);
    for (step = 1; step == 1; gc_unblock(mutator)) {
        EXPECT(!shared_heap->in_pause);
        gc_block(mutator);
    }
    gc_detach(mutator);
    return NULL;
}

static void no_thread_runs_in_a_pause(gc_config *config) {
    gc_mutator *mutator;
    config->stress_bytes = LINK_SIZE;
    pthread_t partner = start_partner(config, &mutator, block_and_unblock);
    await_step(mutator, 1);
    for (uint64_t start_ns = gc_os_now_ns(); gc_os_now_ns() - start_ns < 300000000;)
        churn(mutator, LINK_SIZE);
    step = 2;
    pthread_join(partner, NULL);
}

enum { LATE_US = 20000 };

static void *stop_late(void *unused) {
    gc_mutator *mutator = gc_attach(shared_heap);
    for (step = 1; gc_limit(mutator) != 0;)
        sched_yield();
    usleep(LATE_US);
    gc_detach(mutator);
    return NULL;
}

static void a_pause_includes_the_wait_for_threads(gc_config *config) {
    gc_mutator *mutator;
    pthread_t partner = start_partner(config, &mutator, stop_late);
    await_step(mutator, 1);
    gc_collect(mutator);
    EXPECT(heard.last.end_ns - heard.last.start_ns >= LATE_US * UINT64_C(1000));
    pthread_join(partner, NULL);
}

#define COLLECTORS EACH_OF_THE_FAMILY, "gen remset=entry-table", "immix sticky=on"

static const char *const collectors[] = {COLLECTORS, NULL};

/* Between them, these have each option with each kind of remembered set. `make soak` tries the
 * other combinations. */
static const char *const designs[] = {
    COLLECTORS,
    "gen promotion=aging tenure=2 old=mark-sweep gc-threads=3",
    "gen promotion=buckets tenure=1 large=65536 pretenure=on pretenure-above=1",
    "gen remset=cards promotion=buckets survivors=halves pretenure=on pretenure-above=1",
    "gen remset=objects old=mark-compact large=256 pretenure=on pretenure-above=1",
    "gen remset=entry-table promotion=age large-objects=tenured pretenure=on pretenure-above=1",
    "beltway belts=10.10.20.30",
    "metronome quantum=4000 window=40000 utilization=0.1",
    "metronome quantum=8000 pacing=work work=2",
    "baker work=1",
    "rc-immix pause=50000",
    NULL,
};

#define SCENARIO(run, expected) EXPECTATION(run, expected, collectors)
#define THOROUGHLY(run, expected) EXPECTATION(run, expected, designs)

int main(void) {
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        SCENARIO(graph_on_one_thread, PASSED),
        THOROUGHLY(graph_shared_by_threads, PASSED),
        THOROUGHLY(graph_with_collector_threads, PASSED),
        SCENARIO(graph_on_more_threads_than_cpus, PASSED),
        THOROUGHLY(graph_under_stress, PASSED),
        SCENARIO(graph_in_a_growing_heap, PASSED),
        SCENARIO(long_chain, PASSED),
        SCENARIO(wide_array, PASSED),
        SCENARIO(sparse_array, PASSED),
        SCENARIO(dead_cycles_are_reclaimed, PASSED),
        SCENARIO(bytes_add_up, PASSED),
        SCENARIO(released_bytes_match, PASSED),
        SCENARIO(heap_grows_only_as_needed, PASSED),
        THOROUGHLY(endless_chain, RAN_OUT),
        SCENARIO(object_larger_than_the_heap, RAN_OUT),
        SCENARIO(heap_of_one_page, RAN_OUT),
        SCENARIO(nearly_full_heap, RAN_OUT),
        SCENARIO(full_heap_that_empties, PASSED),
        SCENARIO(every_larger_heap_works_too, PASSED),
        SCENARIO(awkward_sizes, RAN_OUT),
        SCENARIO(stores_alone_bring_a_minor_collection, PASSED),
        SCENARIO(survivors_under_stress, PASSED),
        SCENARIO(objects_reached_by_two_threads_stay_one, PASSED),
        SCENARIO(no_thread_runs_in_a_pause, PASSED),
        SCENARIO(a_pause_includes_the_wait_for_threads, PASSED),
        THOROUGHLY(finalizers_see_each_dead_object_once_and_whole, PASSED),
        SCENARIO(finalizable_garbage_does_not_fill_the_heap, PASSED),
        SCENARIO(dropped_barrier, FOUND_CORRUPT),
        SCENARIO(stale_reference, FOUND_CORRUPT),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
