/* These are object pools over the C library's malloc. Each thread keeps what it releases on a list
 * for its type, and allocates from there first. A list is bounded, so a thread that only releases
 * does not hoard. Nothing stops the world.
 *
 * Under --verify the fast paths' lists have no room, and the slow paths keep their own lists of
 * poisoned objects. */
#include "gc/collectors/pool.h"

#include "gc/adapters/malloc_libraries.h"

#include <stdlib.h>

enum { OPTION_KEEP };

static const gc_option options[] = {
    [OPTION_KEEP] = {.name = "keep",
                     .type = GC_OPTION_SIZE,
                     .help = "The most that a thread keeps of each type of object",
                     .max = 64 * GC_KIB * GC_MIB,
                     .preset = 4 * GC_MIB},
    {0},
};

typedef struct pool_mutator {
    gc_malloc_mutator tallied;
    gc_free_list poisoned[GC_POOLED_TYPES];
    uint64_t mallocs, verifications;
} pool_mutator;

__thread gc_free_list gc_free_lists[GC_POOLED_TYPES];
static __thread pool_mutator *own;

static gc_free_list *lists_of(pool_mutator *self) {
    return self->tallied.base.heap->config.verify ? self->poisoned : gc_free_lists;
}

gc_object *gc_pooled_allocate_slow(gc_mutator *mutator, size_t size) {
    pool_mutator *self = (pool_mutator *)mutator;
    if (size <= GC_POOLED_MAX_BYTES && self->poisoned[size / GC_WORD_BYTES].first) {
        gc_object *object = gc_free_list_pop(&self->poisoned[size / GC_WORD_BYTES]);
        gc_expect_poison(mutator->heap, object->slots, size - GC_WORD_BYTES);
        self->verifications++;
        return object;
    }
    self->mallocs++;
    gc_object *object = malloc(size);
    if (!object)
        gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "malloc returned null");
    return object;
}

void gc_pooled_release_slow(gc_object *object, size_t size) {
    if (size > GC_POOLED_MAX_BYTES || own->poisoned[size / GC_WORD_BYTES].room == 0) {
        free(object);
        return;
    }
    gc_poison(own->tallied.base.heap, object->slots, size - GC_WORD_BYTES);
    gc_free_list_push(&own->poisoned[size / GC_WORD_BYTES], object);
}

static void attach(gc_mutator *mutator) {
    own = (pool_mutator *)mutator;
    for (size_t words = 1; words < GC_POOLED_TYPES; words++)
        lists_of(own)[words].room =
            mutator->heap->config.options[OPTION_KEEP].number / (words * GC_WORD_BYTES);
}

static void detach(gc_mutator *mutator) {
    gc_free_list *lists = lists_of((pool_mutator *)mutator);
    for (size_t words = 1; words < GC_POOLED_TYPES; words++)
        while (lists[words].first)
            free(gc_free_list_pop(&lists[words]));
}

static void totals(gc_heap *heap, gc_totals *out) {
    gc_malloc_totals(heap, out);
    gc_statistic *mallocs = out->statistics;
    while (mallocs->name)
        mallocs++;
    *mallocs = (gc_statistic){"mallocs", 0, true};
    for (unsigned i = 0; i < heap->config.threads; i++) {
        const pool_mutator *each = (pool_mutator *)gc_mutator_at(heap, i);
        mallocs->value += each->mallocs;
        out->verifications += each->verifications;
    }
}

const gc_collector gc_pool = {
    .name = "pool",
    .help = "A free list for each type of object, over the C library's malloc",
    .options = options,
    .reclamation = GC_MANUAL,
    .outside = true,
    .checks_itself = true,
    .variant = &gc_glibc_library,
    .heap_struct_bytes = sizeof(gc_malloc_heap),
    .mutator_struct_bytes = sizeof(pool_mutator),
    .load = gc_malloc_load,
    .attach = attach,
    .detach = detach,
    .totals = totals,
};
