/* Passes ten million numbers through a linked queue of a thousand, in a heap of 8M, with no free().
 *
 *   cc -O2 queue.c $(pkg-config --cflags --libs gcstress-gc) -o queue */
#define GC_FAMILY "gc/families/generational.h"
#include "gc/gc.h"

#include <inttypes.h>
#include <stdio.h>

/* A node is one reference, then one number. */
enum { NODE_NEXT, NODE_SLOTS, NODE_NUMBER = NODE_SLOTS };
enum { SITE_NODE, LENGTH = 1000, NUMBERS = 10000000, HEAP_BYTES = 8 << 20 };

static uint64_t pauses;

static void count_pause(const gc_pause *pause) {
    (void)pause;
    pauses++;
}

static uint64_t pass_numbers(gc_mutator *mutator) {
    gc_handle head = gc_push(mutator, gc_alloc(mutator, SITE_NODE, NODE_SLOTS, sizeof(uint64_t)));
    gc_handle tail = gc_push(mutator, gc_get(head));
    uint64_t sum = 0;
    for (uint64_t i = 0; i < NUMBERS + LENGTH; i++) {
        /* Objects may move here, so the older ones are held in handles. */
        gc_ref node = gc_alloc(mutator, SITE_NODE, NODE_SLOTS, sizeof(uint64_t));
        gc_store_word(node, NODE_NUMBER, i);
        gc_store(mutator, gc_get(tail), NODE_NEXT, node);
        gc_set(tail, node);
        if (i >= LENGTH) {
            gc_set(head, gc_load(gc_get(head), NODE_NEXT));
            sum += gc_load_word(gc_get(head), NODE_NUMBER);
        }
    }
    gc_pop(mutator);
    gc_pop(mutator);
    return sum;
}

int main(void) {
    gc_config config = gc_default_config(&gc_gen, HEAP_BYTES, 1);
    config.listener.paused = count_pause;
    gc_heap *heap = gc_heap_create(&config);
    gc_mutator *mutator = gc_attach(heap);
    uint64_t sum = pass_numbers(mutator);
    gc_detach(mutator);
    gc_heap_destroy(heap);
    printf("The sum is %" PRIu64 ", after %" PRIu64 " pauses.\n", sum, pauses);
    return 0;
}
