/* What metronome promises, on a simulated clock, and what baker reports. */
#include "tests/gc/simulated_clock.h"
#include "tests/seed.h"
#include "workloads/core/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LIVE_BYTES (64 * GC_MIB)
#define HEAP_BYTES (768 * GC_MIB)
enum { CYCLES = 3, MOST_THREADS = 64 };
/* A cluster is an array of strings, as in the `paper` workload. */
enum { CLUSTER_SLOTS = 40, STRING_BYTES = 24, CLUSTER_BYTES = 8 + CLUSTER_SLOTS * (8 + 32) };
/* Garbage in larger objects takes the same simulated time, and less of the test's. */
enum { GARBAGE_BYTES = 1016, GARBAGE_PER_CLUSTER = 16 };

static gc_heap *heap;

static void make_garbage(gc_mutator *mutator, size_t objects) {
    for (size_t i = 0; i < objects; i++) {
        gc_alloc(mutator, SITE_GARBAGE, 0, GARBAGE_BYTES);
        simulate_allocation(mutator, gc_shape_size(0, GARBAGE_BYTES));
    }
}

static void put_cluster(gc_mutator *mutator, gc_handle table, size_t slot) {
    gc_handle cluster = gc_push(mutator, gc_alloc(mutator, SITE_LINK, CLUSTER_SLOTS, 0));
    for (size_t i = 0; i < CLUSTER_SLOTS; i++) {
        gc_ref string = gc_alloc(mutator, SITE_LINK, 0, STRING_BYTES);
        gc_store_word(string, 0, slot + i);
        gc_store(mutator, gc_get(cluster), i, string);
    }
    gc_store(mutator, gc_get(table), slot, gc_pop(mutator));
    simulate_allocation(mutator, CLUSTER_BYTES);
}

static gc_handle build_table(gc_mutator *mutator, size_t bytes) {
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, bytes / CLUSTER_BYTES, 0));
    for (size_t slot = 0; slot < bytes / CLUSTER_BYTES; slot++)
        put_cluster(mutator, table, slot);
    return table;
}

static void expect_table(gc_ref table) {
    for (size_t slot = 0; slot < gc_slot_count(table); slot++)
        EXPECT(gc_load_word(gc_load(gc_load(table, slot), slot % CLUSTER_SLOTS), 0) ==
               slot + slot % CLUSTER_SLOTS);
}

/* Replaces clusters at random, amid garbage, until this many bytes are allocated. */
static void keep_busy(gc_mutator *mutator, gc_handle table, size_t bytes) {
    uint64_t random = random_stream(seed, mutator->index);
    for (size_t done = 0; done < bytes; done += GARBAGE_PER_CLUSTER * GARBAGE_BYTES) {
        put_cluster(mutator, table, random_below(&random, gc_slot_count(gc_get(table))));
        make_garbage(mutator, GARBAGE_PER_CLUSTER);
    }
    expect_table(gc_get(table));
}

static gc_mutator *begin(gc_config *config, size_t heap_bytes) {
    simulate_clock(config);
    heap = create_heap(config, heap_bytes, 1);
    return gc_attach(heap);
}

static uint64_t fallbacks(void) {
    return heard.kinds[GC_CYCLE_FALLBACK] + heard.kinds[GC_CYCLE_FULL_FALLBACK];
}

static void expect_no_fallback(void) {
    EXPECT(heard.kinds[GC_CYCLE_LAST_QUANTUM] >= CYCLES && fallbacks() == 0);
}

static void expect_promise_kept(void) {
    expect_no_fallback();
    EXPECT(longest_pause_ns() <= MS_NS);
    EXPECT(least_utilization(10 * MS_NS) >= 0.7);
    EXPECT(least_utilization(10 * MS_NS) < 0.75);
}

static void run_on_threads(void *(*work)(void *), unsigned threads) {
    pthread_t ids[MOST_THREADS];
    for (unsigned i = 0; i < threads; i++)
        EXPECT(pthread_create(&ids[i], NULL, work, NULL) == 0);
    for (unsigned i = 0; i < threads; i++)
        pthread_join(ids[i], NULL);
}

static void *work_on_a_share(void *unused) {
    gc_mutator *mutator = gc_attach(heap);
    unsigned threads = heap->config.threads;
    gc_handle table = build_table(mutator, LIVE_BYTES / threads);
    while (mutator->root_count < GC_MAX_ROOTS - 2)
        gc_push(mutator,
                gc_load(gc_get(table), mutator->root_count % gc_slot_count(gc_get(table))));
    keep_busy(mutator, table, CYCLES * HEAP_BYTES / threads);
    gc_block(mutator); /* with its roots, so that the live set stays whole */
    return NULL;
}

static void run_threads(gc_config *config, unsigned threads) {
#ifdef __SANITIZE_THREAD__
    only_if(false); /* its shadow memory for this heap takes minutes to fill */
#endif
    simulate_clock(config);
    config->cpus = 2;
    heap = create_heap(config, HEAP_BYTES, threads);
    run_on_threads(work_on_a_share, threads);
    expect_promise_kept();
}

static void promise_on_one_thread(gc_config *config) {
    run_threads(config, 1);
    /* Evenly: never two quanta closer than a sixth of the window, less one quantum. */
    EXPECT(shortest_gap_ns() >= 10 * MS_NS / 6 - 500 * US_NS);
}

static void promise_on_two_threads(gc_config *config) {
    run_threads(config, 2);
}

static void promise_on_64_threads(gc_config *config) {
    run_threads(config, MOST_THREADS);
}

static void promise_with_a_huge_array(gc_config *config) {
    const size_t slots = 16 * GC_MIB / sizeof(gc_ref), stride = 3;
    gc_mutator *mutator = begin(config, HEAP_BYTES);
    gc_handle table = build_table(mutator, LIVE_BYTES / 2);
    gc_handle array = gc_push(mutator, GC_NULL);
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        gc_set(array, gc_alloc(mutator, SITE_LINK, slots, 0));
        simulate_allocation(mutator, slots * sizeof(gc_ref));
        for (size_t i = 0; i < slots; i += stride) {
            gc_ref link = new_link(mutator);
            gc_store_word(link, LINK_NUMBER, i);
            gc_store(mutator, gc_get(array), i, link);
            simulate_allocation(mutator, LINK_SIZE);
        }
        keep_busy(mutator, table, HEAP_BYTES);
        for (size_t i = 0; i < slots; i += stride)
            EXPECT(gc_load_word(gc_load(gc_get(array), i), LINK_NUMBER) == i);
    }
    expect_promise_kept();
}

/* Each link also holds a second one, which waits on the mark stack until the chain's end. */
static void promise_with_a_long_chain(gc_config *config) {
    const size_t links = 1000000;
    gc_mutator *mutator = begin(config, HEAP_BYTES);
    gc_handle table = build_table(mutator, LIVE_BYTES / 4);
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < links; i++) {
        gc_push(mutator, new_link(mutator));
        gc_ref link = gc_alloc(mutator, SITE_LINK, 2, 0);
        gc_init(mutator, link, 0, gc_pop(mutator));
        gc_init(mutator, link, 1, gc_get(chain));
        gc_set(chain, link);
        simulate_allocation(mutator, 2 * LINK_SIZE);
    }
    keep_busy(mutator, table, CYCLES * HEAP_BYTES);
    size_t found = 0;
    for (gc_ref link = gc_get(chain); !gc_is_null(link); link = gc_load(link, 1))
        found += gc_slot_count(gc_load(link, 0)) == LINK_SLOTS;
    EXPECT(found == links);
    expect_promise_kept();
}

/* It is dropped while being marked, so the barrier has all of it to save. */
static void promise_with_a_huge_structure_dropped(gc_config *config) {
    gc_mutator *mutator = begin(config, HEAP_BYTES);
    gc_handle table = build_table(mutator, GC_MIB);
    gc_handle holder = gc_push(mutator, new_link(mutator));
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        build_table(mutator, LIVE_BYTES);
        gc_store(mutator, gc_get(holder), LINK_NEXT, gc_pop(mutator));
        for (uint64_t marks = heard.kinds[GC_CYCLE_MARK_QUANTUM];
             heard.kinds[GC_CYCLE_MARK_QUANTUM] == marks;)
            make_garbage(mutator, 1);
        gc_store(mutator, gc_get(holder), LINK_NEXT, GC_NULL);
        keep_busy(mutator, table, HEAP_BYTES / 2);
    }
    keep_busy(mutator, table, HEAP_BYTES);
    EXPECT(heard.collected_bytes > 2 * HEAP_BYTES);
    expect_promise_kept();
}

static void run_small(gc_config *config, size_t heap_bytes) {
    gc_mutator *mutator = begin(config, heap_bytes);
    keep_busy(mutator, build_table(mutator, 8 * GC_MIB), 512 * GC_MIB);
}

static void any_promise_is_kept(gc_config *config) {
    uint64_t random = seed;
    uint64_t quantum_ns = (40 + random_below(&random, 900)) * US_NS;
    uint64_t window_ns = (1 + random_below(&random, 20)) * MS_NS;
    uint64_t percent = 20 + random_below(&random, 56);
    char words[3][40];
    snprintf(words[0], sizeof words[0], "quantum=%lu", (unsigned long)quantum_ns);
    snprintf(words[1], sizeof words[1], "window=%lu", (unsigned long)window_ns);
    snprintf(words[2], sizeof words[2], "utilization=0.%02lu", (unsigned long)percent);
    for (size_t i = 0; i < 3; i++)
        EXPECT(gc_settings_parse(config->options, config->collector->options, words[i]));
    run_small(config, 192 * GC_MIB);
    EXPECT(heard.kinds[GC_CYCLE_LAST_QUANTUM] >= 2 && fallbacks() == 0);
    EXPECT(longest_pause_ns() <= quantum_ns);
    EXPECT(least_utilization(window_ns) >= (double)percent / 100);
}

static void a_small_heap_brings_fallbacks(gc_config *config) {
    run_small(config, 12 * GC_MIB);
    EXPECT(fallbacks() > 0 && longest_pause_ns() > MS_NS && least_utilization(10 * MS_NS) < 0.7);
}

static void work_pacing_follows_allocation(gc_config *config) {
    simulated_bytes_per_ns = 8;
    run_small(config, 192 * GC_MIB);
    EXPECT(fallbacks() == 0 && longest_pause_ns() <= MS_NS);
    EXPECT(least_utilization(2 * MS_NS) < 0.4);
}

static void an_idle_thread_finishes_the_cycle(gc_config *config) {
    gc_mutator *mutator = begin(config, 64 * GC_MIB);
    build_table(mutator, 7 * GC_MIB);
    while (heard.pauses == 0)
        make_garbage(mutator, 1);
    EXPECT(heard.finishing_pauses == 0);
    for (int turn = 0; turn < 1000; turn++) {
        simulate_allocation(mutator, 400 * GC_KIB);
        gc_idle(mutator);
    }
    EXPECT(heard.finishing_pauses == 1 && fallbacks() == 0);
}

/* Each size leaves a sixteenth of its objects alive, in every block that it used. */
static void shift_sizes(gc_config *config) {
    enum { KEPT_ONE_IN = 16, SIZES = 12 };
    config->verify = true;
    simulated_bytes_per_ns = 0.5;
    gc_mutator *mutator = begin(config, 24 * GC_MIB);
    gc_handle chain = gc_push(mutator, GC_NULL);
    uint64_t links = 0;
    for (size_t bytes = 48; bytes < 48 + SIZES * 8; bytes += 8) {
        for (size_t i = 0; i < 4 * GC_MIB / bytes; i++) {
            gc_ref link = gc_alloc(mutator, SITE_LINK, LINK_SLOTS, bytes - 32);
            if (i % KEPT_ONE_IN == 0) {
                gc_init(mutator, link, LINK_NEXT, gc_get(chain));
                gc_store_word(link, LINK_NUMBER, links++);
                gc_set(chain, link);
            }
            simulate_allocation(mutator, bytes);
        }
    }
    expect_chain(gc_get(chain), links);
    EXPECT(fallbacks() == 0 && statistic(heap, "moved_bytes") > GC_MIB);
}

/* Objects of one size, so evenly long-lived that every block has survivors. */
static void scatter_survivors(gc_mutator *mutator) {
    enum { KEPT_ONE_IN = 24, KEPT_BYTES = 6 * GC_MIB, LIFETIMES = 6 };
    const size_t slots = KEPT_BYTES / heap->config.threads / gc_shape_size(0, GARBAGE_BYTES);
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, slots, 0));
    for (size_t i = 0; i < LIFETIMES * slots; i++) {
        gc_ref kept = gc_alloc(mutator, SITE_LINK, 0, GARBAGE_BYTES);
        gc_store_word(kept, 0, i % slots);
        gc_store(mutator, gc_get(table), i % slots, kept);
        make_garbage(mutator, KEPT_ONE_IN - 1);
    }
    for (size_t slot = 0; slot < slots; slot++)
        EXPECT(gc_load_word(gc_load(gc_get(table), slot), 0) == slot);
}

/* The first blocks are full. Until a sweep has passed them, the only room is what the last found.
 */
static void a_sweep_is_slow_to_find_room(gc_config *config) {
    simulated_bytes_per_ns = 8;
    gc_mutator *mutator = begin(config, 64 * GC_MIB);
    gc_push(mutator, gc_alloc(mutator, SITE_LINK, 0, 24 * GC_MIB));
    scatter_survivors(mutator);
    expect_no_fallback();
}

static void *scatter_on_a_thread(void *unused) {
    gc_mutator *mutator = gc_attach(heap);
    scatter_survivors(mutator);
    gc_detach(mutator);
    return NULL;
}

static void threads_share_the_room_that_is_left(gc_config *config) {
    enum { THREADS = 3 };
    simulate_clock(config);
    config->cpus = 2;
    heap = create_heap(config, 64 * GC_MIB, 1 + THREADS);
    gc_mutator *holder = gc_attach(heap);
    gc_push(holder, gc_alloc(holder, SITE_LINK, 0, 24 * GC_MIB));
    gc_block(holder);
    run_on_threads(scatter_on_a_thread, THREADS);
    expect_no_fallback();
}

/* Cycles follow one another closely, and a block that is emptied is lost for a whole one. */
static void no_block_can_be_spared(gc_config *config) {
    simulated_bytes_per_ns = 36;
    gc_mutator *mutator = begin(config, 64 * GC_MIB);
    build_table(mutator, GC_MIB);
    scatter_survivors(mutator);
    expect_no_fallback();
}

/* No 2M are free in a row. Each piece of the array is of the size of those that were dropped. */
static void a_large_array_needs_no_contiguous_space(gc_config *config) {
    const size_t piece_bytes = 4088, bytes = (1 + GC_PIECE_WORDS) * GC_PIECE_BYTES;
    gc_mutator *mutator = gc_attach(create_heap(config, 6 * GC_MIB, 1));
    gc_handle chain = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < 5 * GC_MIB / piece_bytes; i++) {
        gc_ref link = gc_alloc(mutator, SITE_LINK, LINK_SLOTS, piece_bytes - 16);
        gc_init(mutator, link, LINK_NEXT, gc_get(chain));
        gc_set(chain, link);
    }
    for (gc_ref link = gc_get(chain); !gc_is_null(link) && !gc_is_null(gc_load(link, LINK_NEXT));
         link = gc_load(link, LINK_NEXT))
        gc_store(mutator, link, LINK_NEXT, gc_load(gc_load(link, LINK_NEXT), LINK_NEXT));
    gc_ref array = gc_alloc(mutator, SITE_LINK, 0, bytes);
    static char written[3 * 4096], read[sizeof written];
    for (size_t i = 0; i < sizeof written; i++)
        written[i] = (char)(i * 7);
    gc_store_bytes(array, bytes - sizeof written - 3, written, sizeof written);
    gc_load_bytes(array, bytes - sizeof written - 3, read, sizeof read);
    EXPECT(memcmp(written, read, sizeof read) == 0);
}

static uint64_t reported_ns[2], last_end_ns;

static void on_interrupted(const gc_interruption *one) {
    EXPECT(one->start_ns >= last_end_ns && one->end_ns >= one->start_ns && one->thread == 0);
    last_end_ns = one->end_ns;
    reported_ns[one->by_traps] += one->end_ns - one->start_ns;
}

/* Just after a flip, each load of a walk traps; in a second walk, none does. */
static void a_trap_storm_is_reported_in_full(gc_config *config) {
    const uint64_t links = 100000;
    config->listener.interrupted = on_interrupted;
    heap = create_heap(config, 32 * GC_MIB, 1);
    gc_mutator *mutator = gc_attach(heap);
    gc_handle chain = gc_push(mutator, GC_NULL);
    extend_chain(mutator, chain, links);
    churn_until_pause(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_FLIP);
    for (int walk = 0; walk < 2; walk++) {
        expect_chain(gc_get(chain), links);
        EXPECT(statistic(heap, "traps") == links - 1);
    }
    EXPECT(reported_ns[true] > 0 && reported_ns[true] == statistic(heap, "trap_ns"));
    churn_until_pause(mutator);
    EXPECT(heard.last.kind == GC_CYCLE_RELEASE && reported_ns[false] > 0);
}

static void a_cycle_ends_before_memory_does(gc_config *config) {
    gc_mutator *mutator = gc_attach(create_heap(config, 16 * GC_MIB, 1));
    extend_chain(mutator, gc_push(mutator, GC_NULL), 4 * GC_MIB / LINK_SIZE);
    churn(mutator, 32 * GC_MIB);
    EXPECT(heard.kinds[GC_CYCLE_RELEASE] > CYCLES && fallbacks() == 0);
}

int main(void) {
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        OF_DESIGNS(promise_on_one_thread, PASSED, "metronome"),
        OF_DESIGNS(promise_on_two_threads, PASSED, "metronome"),
        OF_DESIGNS(promise_on_64_threads, PASSED, "metronome"),
        OF_DESIGNS(promise_with_a_huge_array, PASSED, "metronome"),
        OF_DESIGNS(promise_with_a_long_chain, PASSED, "metronome"),
        OF_DESIGNS(promise_with_a_huge_structure_dropped, PASSED, "metronome"),
        OF_DESIGNS(any_promise_is_kept, PASSED, "metronome"),
        OF_DESIGNS(a_small_heap_brings_fallbacks, PASSED, "metronome"),
        OF_DESIGNS(work_pacing_follows_allocation, PASSED, "metronome pacing=work"),
        OF_DESIGNS(an_idle_thread_finishes_the_cycle, PASSED, "metronome"),
        OF_DESIGNS(shift_sizes, PASSED, "metronome"),
        OF_DESIGNS(shift_sizes, RAN_OUT, "metronome defrag=off"),
        OF_DESIGNS(a_sweep_is_slow_to_find_room, PASSED, "metronome quantum=20000",
                   "metronome quantum=20000 defrag=off"),
        OF_DESIGNS(threads_share_the_room_that_is_left, PASSED,
                   "metronome quantum=20000 defrag=off"),
        OF_DESIGNS(no_block_can_be_spared, PASSED, "metronome quantum=20000"),
        OF_DESIGNS(a_large_array_needs_no_contiguous_space, PASSED, "metronome defrag=off"),
        OF_DESIGNS(a_trap_storm_is_reported_in_full, PASSED, "baker"),
        OF_DESIGNS(a_cycle_ends_before_memory_does, PASSED, "baker"),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
