/* Threads that do the same thing to the same objects at the same moment. It is compiled once for
 * each family.
 *
 * The random graph changes under a lock, which keeps its threads' barriers apart and shows
 * ThreadSanitizer an order between them. Here threads meet only between rounds. Each scenario also
 * checks its outcome, since ThreadSanitizer can't see an update that is lost between two atomic
 * accesses. A correct collector passes however the threads are scheduled. */
#include "gc/core/world.h"
#include "gc/mechanisms/tracer.h"
#include "tests/gc/scenario.h"
#include "tests/seed.h"
#include "workloads/core/random.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* ThreadSanitizer is slow, and sees a race without its having to go wrong. */
#ifdef __SANITIZE_THREAD__
#define ROUNDS(usual) ((usual) / 10)
#else
#define ROUNDS(usual) (usual)
#endif

enum { PAIR = 2, CROWD = 4 };

typedef struct racer {
    unsigned index;
    gc_mutator *mutator;
    uint64_t random, meetings;
    pthread_t thread;
} racer;

static gc_heap *heap;
static unsigned racer_count;
static void (*course)(racer *self);
static gc_handle shared; /* It belongs to the first racer. */
static _Atomic uint64_t arrivals, pauses;
static void (*check_pause)(const gc_pause *pause);

/* The count is relaxed, so that waiting for a pause adds no order of its own. */
static uint64_t pauses_so_far(void) {
    return atomic_load_explicit(&pauses, memory_order_relaxed);
}

static void count_pause(const gc_pause *pause) {
    check_pause(pause);
    atomic_fetch_add_explicit(&pauses, 1, memory_order_relaxed);
}

static void wait_a_turn(racer *self) {
    gc_poll(self->mutator);
    sched_yield();
}

/* Each racer's arrival publishes what it did to the others, who leave together. */
static uint64_t arrive(racer *self) {
    arrivals++;
    return ++self->meetings * racer_count;
}

static void meet(racer *self) {
    for (uint64_t all = arrive(self); arrivals < all;)
        wait_a_turn(self);
}

static void dawdle(uint64_t turns) {
    for (volatile uint64_t turn = 0; turn < turns; turn++)
        continue;
}

static void *racer_main(void *argument) {
    racer *self = argument;
    self->mutator = gc_attach(heap);
    if (self->index == 0)
        shared = gc_push(self->mutator, GC_NULL);
    meet(self);
    course(self);
    meet(self);
    gc_detach(self->mutator);
    return NULL;
}

static void race(gc_config *config, size_t heap_bytes, unsigned count, void (*run)(racer *self)) {
    only_if(is_built_in_collector(config));
    check_pause = config->listener.paused;
    config->listener.paused = count_pause;
    heap = create_heap(config, heap_bytes, count);
    racer_count = count;
    course = run;
    racer racers[CROWD];
    for (unsigned i = 0; i < count; i++) {
        racers[i] = (racer){.index = i, .random = random_stream(seed, i)};
        EXPECT(pthread_create(&racers[i].thread, NULL, racer_main, &racers[i]) == 0);
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(racers[i].thread, NULL);
    gc_heap_destroy(heap);
}

static gc_ref new_stamped(racer *self, size_t bytes, uint64_t stamp) {
    gc_ref object = gc_alloc(self->mutator, SITE_LINK, 0, bytes);
    gc_store_word(object, 0, stamp);
    return object;
}

static bool has_stamp(gc_ref object, uint64_t stamp) {
    return !gc_is_null(object) && gc_slot_count(object) == 0 && gc_load_word(object, 0) == stamp;
}

static void make_garbage(racer *self) {
    gc_alloc(self->mutator, SITE_GARBAGE, 0, 1000);
    gc_poll(self->mutator);
}

/* Barriers */

enum { HOLDERS = 500, HELD_BYTES = 120 };

/* The slots of a holder are dealt out afresh in each round, so that objects which lie side by side
 * are overwritten by different threads. */
static size_t dealt_slot(const racer *self, uint64_t round, size_t holder) {
    return (self->index + random_scramble(seed + round * HOLDERS + holder)) % CROWD;
}

static uint64_t stamp_of(uint64_t round, size_t holder, size_t slot) {
    return (round * HOLDERS + holder) * CROWD + slot;
}

static void store_to_shared_holders(racer *self) {
    gc_mutator *mutator = self->mutator;
    if (self->index == 0) {
        gc_set(shared, gc_alloc(mutator, SITE_LINK, HOLDERS, 0));
        for (size_t i = 0; i < HOLDERS; i++) {
            gc_ref holder = gc_alloc(mutator, SITE_LINK, CROWD, 0);
            gc_store(mutator, gc_get(shared), i, holder);
        }
        gc_collect(mutator);
    }
    /* A round moves what the last one stored to `kept`, where a marker may already have been. */
    gc_handle kept = gc_push(mutator, gc_alloc(mutator, SITE_LINK, HOLDERS, 0));
    for (uint64_t round = 0; round < ROUNDS(300); round++) {
        meet(self);
        for (size_t i = 0; i < HOLDERS; i++) {
            size_t slot = dealt_slot(self, round, i);
            gc_ref fresh = new_stamped(self, HELD_BYTES, stamp_of(round, i, slot));
            gc_ref holder = gc_load(gc_get(shared), i);
            gc_ref old = gc_load(holder, slot);
            EXPECT(round < 1 || has_stamp(old, stamp_of(round - 1, i, slot)));
            EXPECT(round < 2 || has_stamp(gc_load(gc_get(kept), i),
                                          stamp_of(round - 2, i, dealt_slot(self, round - 1, i))));
            gc_store(mutator, gc_get(kept), i, old);
            gc_store(mutator, holder, slot, fresh);
        }
    }
    EXPECT(pauses_so_far() > 1);
}

static void threads_store_to_the_same_objects(gc_config *config) {
    race(config, 6 * GC_MIB, CROWD, store_to_shared_holders);
}

/* Under stress a trace is always under way, and survivors fill the holes beside what it marks. */
static void threads_fill_holes_during_a_trace(gc_config *config) {
    config->stress_bytes = 32 * GC_KIB;
    race(config, 6 * GC_MIB, CROWD, store_to_shared_holders);
}

/* Objects are long, so that a collector spends its time between reading a slot and mending it. */
enum { LONG_OBJECTS = 128, LONG_BYTES = 6000, MOST_TURNS_BETWEEN_STORES = 1000 };

static void clear_slots_after_a_pause(racer *self) {
    gc_set(shared, gc_alloc(self->mutator, SITE_LINK, LONG_OBJECTS, 0));
    for (size_t i = 0; i < LONG_OBJECTS; i++) {
        gc_ref object = new_stamped(self, LONG_BYTES, i);
        gc_store(self->mutator, gc_get(shared), i, object);
    }
    uint64_t before = pauses_so_far();
    meet(self);
    while (pauses_so_far() == before)
        wait_a_turn(self);
    /* The stores go backwards, so that they cross the path of a collector that has begun. */
    uint64_t turns = random_below(&self->random, MOST_TURNS_BETWEEN_STORES);
    for (size_t i = LONG_OBJECTS; i-- > 0; dawdle(turns))
        gc_store(self->mutator, gc_get(shared), i, GC_NULL);
    meet(self);
    meet(self);
    for (size_t i = 0; i < LONG_OBJECTS; i++)
        EXPECT(gc_is_null(gc_load(gc_get(shared), i)));
}

static void drive_the_collector(racer *self) {
    meet(self);
    for (uint64_t all = arrive(self); arrivals < all;)
        make_garbage(self);
    meet(self);
}

static void store_beside_the_collector(racer *self) {
    for (uint64_t round = 0; round < ROUNDS(60); round++)
        (self->index == 0 ? clear_slots_after_a_pause : drive_the_collector)(self);
}

static void a_collector_undoes_no_store(gc_config *config) {
    race(config, 8 * GC_MIB, PAIR, store_beside_the_collector);
}

/* Allocation */

enum { RING_SLOTS = 16 };

/* Objects are large and barely touched, so that threads spend their time taking blocks. A few stay
 * alive for longer, which leaves partly filled blocks to compete for. */
static void allocate_and_stamp(racer *self) {
    static const size_t sizes[] = {2000, 6000, 30000, 70000};
    gc_handle ring = gc_push(self->mutator, gc_alloc(self->mutator, SITE_LINK, RING_SLOTS, 0));
    uint64_t stamps[RING_SLOTS] = {0};
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
        meet(self);
        for (size_t made = 0; made < ROUNDS(200 * GC_MIB) / sizes[size]; made++) {
            uint64_t stamp = random_next(&self->random) | 1;
            gc_ref object = new_stamped(self, sizes[size], stamp);
            size_t slot = random_below(&self->random, 1 + random_below(&self->random, RING_SLOTS));
            EXPECT(!stamps[slot] || has_stamp(gc_load(gc_get(ring), slot), stamps[slot]));
            gc_store(self->mutator, gc_get(ring), slot, object);
            stamps[slot] = stamp;
        }
    }
}

static void threads_never_get_the_same_memory(gc_config *config) {
    race(config, 16 * GC_MIB, PAIR, allocate_and_stamp);
}

/* Tracing and counting */

/* Two threads' references to one object are too few for its count to stick at its limit. */
enum { COMMON_OBJECTS = 1000, REFERENCES_EACH = 12, OWN_SLOTS = COMMON_OBJECTS * REFERENCES_EACH };

static void collect_as_usual(racer *self) {
    meet(self);
    for (uint64_t before = pauses_so_far(); self->index == 0 && pauses_so_far() == before;)
        make_garbage(self);
    meet(self);
}

static void make_common_objects(racer *self, uint64_t first_stamp) {
    gc_set(shared, gc_alloc(self->mutator, SITE_LINK, COMMON_OBJECTS, 0));
    for (size_t i = 0; i < COMMON_OBJECTS; i++) {
        gc_ref object = new_stamped(self, GC_WORD_BYTES, first_stamp + i);
        gc_store(self->mutator, gc_get(shared), i, object);
    }
}

/* The two threads go through the objects in opposite directions, so their paths cross often. */
static gc_ref common_object(const racer *self, size_t slot) {
    return gc_load(gc_get(shared),
                   (self->index == 0 ? slot : OWN_SLOTS - 1 - slot) % COMMON_OBJECTS);
}

/* In a pause each thread starts from its own array, and both arrays hold the same objects. Then the
 * arrays let go, so a count that is too low frees an object which `shared` still holds. */
static void hold_common_objects(racer *self) {
    gc_mutator *mutator = self->mutator;
    gc_handle own = gc_push(mutator, gc_alloc(mutator, SITE_LINK, OWN_SLOTS, 0));
    for (uint64_t round = 0; round < ROUNDS(60); round++) {
        if (self->index == 0)
            make_common_objects(self, round * COMMON_OBJECTS);
        meet(self);
        for (size_t i = 0; i < OWN_SLOTS; i++)
            gc_store(mutator, gc_get(own), i, common_object(self, i));
        collect_as_usual(self);
        for (size_t i = 0; i < OWN_SLOTS; i++) {
            EXPECT(gc_same(gc_load(gc_get(own), i), common_object(self, i)));
            gc_store(mutator, gc_get(own), i, GC_NULL);
        }
        collect_as_usual(self);
        for (size_t i = 0; self->index == 0 && i < COMMON_OBJECTS; i++)
            EXPECT(has_stamp(gc_load(gc_get(shared), i), round * COMMON_OBJECTS + i));
    }
}

static void threads_trace_the_same_objects(gc_config *config) {
    config->verify = true;
    race(config, 6 * GC_MIB, PAIR, hold_common_objects);
}

/* The handshake and the work pool. These scenarios drive them without a collection, which gives far
 * more tries in the same time. */

enum { MOST_TURNS = 400 };

/* Both are sequentially consistent, as the handshake's own words are. */
static _Atomic bool task_is_open, world_is_stopped;

static void linger_in_task(gc_mutator *mutator, void *stopper, bool is_shared) {
    racer *first = stopper;
    dawdle(mutator == first->mutator ? random_below(&first->random, MOST_TURNS) : MOST_TURNS);
    EXPECT(task_is_open);
}

/* The stopper's part varies in length, so that others come to a task just as it closes. */
static void run_brief_tasks(racer *self) {
    enum { TASKS_PER_PAUSE = 1000 };
    for (uint64_t round = 0; self->index == 0 && round < ROUNDS(100); round++) {
        EXPECT(gc_world_stop(self->mutator, &(uint64_t){0}));
        for (int task = 0; task < TASKS_PER_PAUSE; task++) {
            task_is_open = true;
            gc_world_run(self->mutator, linger_in_task, self, GC_TASK_BRIEF);
            task_is_open = false;
            dawdle(MOST_TURNS);
        }
        gc_world_restart(self->mutator);
    }
}

static void no_thread_outstays_a_task(gc_config *config) {
    race(config, 8 * GC_MIB, PAIR, run_brief_tasks);
}

static void stop_often(racer *self) {
    for (uint64_t round = 0; round < ROUNDS(100000); round++) {
        EXPECT(gc_world_stop(self->mutator, &(uint64_t){0}));
        world_is_stopped = true;
        dawdle(MOST_TURNS);
        world_is_stopped = false;
        gc_world_restart(self->mutator);
        dawdle(random_below(&self->random, MOST_TURNS));
    }
    meet(self);
}

static void come_and_go(racer *self) {
    for (uint64_t all = arrive(self); arrivals < all;) {
        gc_block(self->mutator);
        dawdle(random_below(&self->random, MOST_TURNS));
        gc_unblock(self->mutator);
        for (uint64_t looks = random_below(&self->random, MOST_TURNS); looks > 0; looks--)
            EXPECT(!world_is_stopped);
    }
}

static void stop_while_others_come_and_go(racer *self) {
    (self->index == 0 ? stop_often : come_and_go)(self);
}

static void no_thread_slips_into_a_pause(gc_config *config) {
    race(config, 8 * GC_MIB, PAIR, stop_while_others_come_and_go);
}

enum { RANGES_PER_ROUND = 8, MOST_RANGE_SLOTS = 1000 };

static _Atomic int64_t unvisited_slots;

/* In a trace it takes three threads for two to offer at once. Here each asks for work itself. */
static void offer_and_take(racer *self) {
    static gc_ref slots[MOST_RANGE_SLOTS];
    gc_mutator *mutator = self->mutator;
    int64_t balance = 0;
    for (uint64_t round = 0; round < ROUNDS(100000); round++) {
        for (int i = 0; i < RANGES_PER_ROUND; i++) {
            size_t count = 1 + random_below(&self->random, MOST_RANGE_SLOTS);
            gc_trace_push(mutator, slots, count);
            balance += (int64_t)count;
        }
        gc_pool_ask(mutator);
        gc_pool_offer(mutator);
        while (mutator->work.used_bytes > 0 || gc_pool_take(mutator)) {
            const gc_slot_range *range = gc_buffer_pop(&mutator->work, sizeof *range);
            balance -= range->end - range->next;
        }
    }
    unvisited_slots += balance;
}

static void shared_work_is_done_once(gc_config *config) {
    race(config, 8 * GC_MIB, CROWD, offer_and_take);
    EXPECT(unvisited_slots == 0);
}

static void count_slot(gc_mutator *mutator, void *count, gc_ref *slot, bool is_shared) {
    ++*(size_t *)count;
}

/* Other threads can claim every mutator, the stopper's own too, before the stopper does. */
static void trace_with_nothing_to_claim(gc_mutator *mutator, void *count, bool is_shared) {
    for (unsigned turn = 0; gc_world_claim(mutator, &turn);)
        continue;
    gc_trace(mutator, count_slot, count, NULL, is_shared);
}

static void push_before_a_task(racer *self) {
    static gc_ref slots[3];
    size_t count = 0;
    EXPECT(gc_world_stop(self->mutator, &(uint64_t){0}));
    gc_trace_push(self->mutator, slots, 3);
    gc_world_run(self->mutator, trace_with_nothing_to_claim, &count, GC_TASK_BRIEF);
    gc_world_restart(self->mutator);
    EXPECT(count == 3);
}

static void work_pushed_before_a_task_is_done(gc_config *config) {
    race(config, 8 * GC_MIB, 1, push_before_a_task);
}

static const char *const designs[] = {
    EACH_OF_THE_FAMILY,
    "gen promotion=aging tenure=2 old=mark-sweep",
    "gen remset=objects",
    "gen remset=entry-table",
    "immix sticky=on",
    "metronome quantum=8000 pacing=work work=2",
    NULL,
};

int main(void) {
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        /* Every collector has the same handshake and work pool, so one stands for all. */
        OF_DESIGNS(shared_work_is_done_once, PASSED, "gen"),
        OF_DESIGNS(work_pushed_before_a_task_is_done, PASSED, "gen"),
        OF_DESIGNS(no_thread_outstays_a_task, PASSED, "gen"),
        OF_DESIGNS(no_thread_slips_into_a_pause, PASSED, "gen"),
        EXPECTATION(threads_store_to_the_same_objects, PASSED, designs),
        OF_DESIGNS(threads_fill_holes_during_a_trace, PASSED, "rc-immix"),
        EXPECTATION(a_collector_undoes_no_store, PASSED, designs),
        EXPECTATION(threads_never_get_the_same_memory, PASSED, designs),
        EXPECTATION(threads_trace_the_same_objects, PASSED, designs),
    };
    return cmocka_run_group_tests_name(GC_FAMILY_NAME, tests, NULL, NULL);
}
