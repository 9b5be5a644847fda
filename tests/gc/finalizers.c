#include "tests/gc/finalizers.h"

#include "workloads/core/random.h"

enum { OBJECTS = 30000, KEPT = 3000, TAIL_LINKS = 3 };

static enum { UNBORN, ALIVE, DROPPED, FINALIZED } fates[OBJECTS];
static size_t finalized;
static bool exiting;

static void finalize(void *data, gc_ref dead) {
    uint64_t number = gc_load_word(dead, LINK_NUMBER);
    EXPECT(number < OBJECTS && (fates[number] == DROPPED || (exiting && fates[number] == ALIVE)));
    expect_chain(gc_load(dead, LINK_NEXT), TAIL_LINKS);
    fates[number] = FINALIZED;
    finalized++;
}

/* Objects die at every age, and each holds a chain that nothing else does. */
void finalizers_see_each_dead_object_once_and_whole(gc_config *config) {
    only_if(collects(config));
    config->verify = true;
    gc_mutator *mutator = gc_attach(create_heap(config, 6 * GC_MIB, 1));
    gc_set_finalizer(mutator, finalize, NULL);
    gc_handle kept = gc_push(mutator, gc_alloc(mutator, SITE_LINK, KEPT, 0));
    gc_handle newest = gc_push(mutator, GC_NULL);
    uint64_t random = seed;
    size_t dropped = 0;
    for (uint64_t number = 0; number < OBJECTS; number++) {
        extend_chain(mutator, newest, TAIL_LINKS + 1);
        gc_store_word(gc_get(newest), LINK_NUMBER, number);
        gc_add_finalizer(mutator, gc_get(newest));
        fates[number] = ALIVE;
        size_t slot = random_below(&random, number % 2 ? KEPT : 10);
        if (!gc_is_null(gc_load(gc_get(kept), slot))) {
            fates[gc_load_word(gc_load(gc_get(kept), slot), LINK_NUMBER)] = DROPPED;
            dropped++;
        }
        gc_store(mutator, gc_get(kept), slot, gc_get(newest));
        gc_set(newest, GC_NULL);
        churn(mutator, 600);
    }
    EXPECT(finalized > 0);
    gc_collect(mutator);
    EXPECT(finalized == dropped || config->collector->outside);
    exiting = true;
    gc_finalize_all(mutator);
    EXPECT(finalized == OBJECTS);
}

static void count(void *data, gc_ref dead) {
    finalized++;
}

/* A collection then frees nothing by itself: what is dead must first be finalized. */
void finalizable_garbage_does_not_fill_the_heap(gc_config *config) {
    only_if(is_built_in_collector(config));
    gc_mutator *mutator = gc_attach(create_heap(config, 8 * GC_MIB, 1));
    gc_set_finalizer(mutator, count, NULL);
    for (int i = 0; i < 100000; i++)
        gc_add_finalizer(mutator, gc_alloc(mutator, SITE_GARBAGE, 1, 1000));
    EXPECT(finalized > 90000);
}
