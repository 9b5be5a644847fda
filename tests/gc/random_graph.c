/* The graph changes under one lock, which keeps the model in step. Allocation, and so every
 * collection, happens outside it. */
#include "tests/gc/random_graph.h"

#include "tests/gc/scenario.h"
#include "workloads/core/random.h"

#include <stdlib.h>

enum { TABLE_SLOTS = 200, REGISTERS = 6, MAX_PLAYERS = 64, STEPS_PER_COMPARISON = 500 };

typedef struct node {
    uint64_t id;
    size_t slots, bytes;
    gc_ref address; /* as of the last comparison, or for ever under malloc */
    uint64_t compared_in;
    struct node *older, *pending;
    struct node *children[];
} node;

typedef struct player {
    uint64_t random;
    gc_mutator *mutator;
    gc_handle registers[REGISTERS];
    node *held[REGISTERS];
    pthread_t thread;
} player;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gc_heap *heap;
static graph_play play;
static gc_handle table;
static node *table_node, *newest;
static player players[MAX_PLAYERS];
static uint64_t comparisons, objects_compared;
static size_t most_live_bytes; /* at the last comparison, and all that has been added since */

static size_t below(player *self, size_t bound) {
    return random_below(&self->random, bound);
}

static uint8_t byte_of(const node *n, size_t index) {
    return (uint8_t)((n->id >> index % 8 * 8) + index / 8);
}

static node *model_object(gc_ref object, uint64_t id) {
    size_t slots = gc_slot_count(object);
    node *n = calloc(1, sizeof *n + slots * sizeof(node *));
    EXPECT(n);
    *n = (node){.id = id, .slots = slots, .bytes = gc_byte_count(object), .address = object};
    for (size_t i = 0; i < n->bytes; i++)
        gc_store_bytes(object, slots * sizeof(gc_ref) + i, &(uint8_t){byte_of(n, i)}, 1);
    return n;
}

static void compare_edge(gc_ref object, node *n, node **pending) {
    EXPECT(gc_is_null(object) == !n);
    if (!n)
        return;
    if (n->compared_in == comparisons) {
        EXPECT(gc_same(object, n->address));
        return;
    }
    n->compared_in = comparisons;
    n->address = object;
    n->pending = *pending;
    *pending = n;
}

static void compare_object(const node *n, node **pending) {
    EXPECT(gc_slot_count(n->address) == n->slots && gc_byte_count(n->address) == n->bytes);
    for (size_t i = 0; i < n->bytes; i++) {
        uint8_t byte;
        gc_load_bytes(n->address, n->slots * sizeof(gc_ref) + i, &byte, 1);
        EXPECT(byte == byte_of(n, i));
    }
    for (size_t i = 0; i < n->slots; i++)
        compare_edge(gc_load(n->address, i), n->children[i], pending);
    objects_compared++;
}

static void release_unreached(gc_mutator *mutator) {
    for (node **link = &newest, *n; (n = *link);) {
        if (n->compared_in == comparisons) {
            link = &n->older;
            continue;
        }
        *link = n->older;
        gc_release(mutator, n->address);
        free(n);
    }
}

static void compare_graph(gc_mutator *mutator) {
    node *pending = NULL;
    comparisons++;
    most_live_bytes = 0;
    compare_edge(gc_get(table), table_node, &pending);
    for (player *p = players; p < players + play.threads; p++)
        for (size_t i = 0; i < REGISTERS; i++)
            if (p->held[i])
                compare_edge(gc_get(p->registers[i]), p->held[i], &pending);
    while (pending) {
        const node *n = pending;
        pending = n->pending;
        compare_object(n, &pending);
        most_live_bytes += gc_shape_size(n->slots, n->bytes);
    }
    release_unreached(mutator);
}

static void take_lock(player *self) {
    if (pthread_mutex_trylock(&lock) == 0)
        return;
    gc_block(self->mutator);
    pthread_mutex_lock(&lock);
    gc_unblock(self->mutator);
}

static void hold(player *self, size_t index, gc_ref object, node *n) {
    gc_set(self->registers[index], object);
    self->held[index] = n;
}

static void store(player *self, gc_ref into, node *into_node, size_t slot, size_t from) {
    gc_store(self->mutator, into, slot, gc_get(self->registers[from]));
    into_node->children[slot] = self->held[from];
}

static void shed(player *self) {
    for (compare_graph(self->mutator); most_live_bytes > play.live_bytes * 3 / 4;
         compare_graph(self->mutator)) {
        for (size_t i = 0; i < TABLE_SLOTS / 2; i++) {
            size_t slot = below(self, TABLE_SLOTS);
            gc_store(self->mutator, gc_get(table), slot, GC_NULL);
            table_node->children[slot] = NULL;
        }
        for (player *p = players; p < players + play.threads; p++) {
            size_t index = below(self, REGISTERS);
            if (p->held[index])
                hold(p, index, GC_NULL, NULL);
        }
    }
}

/* Mostly small, and otherwise spread evenly over the doublings up to 256K. */
static size_t random_bytes(player *self) {
    return below(self, below(self, 40) ? 72 : (size_t)128 << below(self, 12));
}

/* The new object points at what the registers hold, so that long paths form. */
static void add_object(player *self) {
    size_t slots = below(self, 3) ? random_bytes(self) / sizeof(gc_ref) : 0;
    size_t bytes = below(self, 3) ? random_bytes(self) : 0;
    gc_push(self->mutator, gc_alloc(self->mutator, SITE_LINK, slots, bytes));
    take_lock(self);
    gc_ref object = gc_pop(self->mutator);
    node *n = model_object(object, random_next(&self->random));
    for (size_t i = 0; i < slots; i++)
        EXPECT(gc_is_null(gc_load(object, i)));
    for (size_t i = 0; i < gc_min(slots, 3); i++)
        store(self, object, n, below(self, slots), below(self, REGISTERS));
    n->older = newest;
    newest = n;
    hold(self, below(self, REGISTERS), object, n);
    if ((most_live_bytes += gc_shape_size(slots, bytes)) > play.live_bytes)
        shed(self);
    pthread_mutex_unlock(&lock);
}

static void copy_slots(player *self, gc_ref into, node *into_node, size_t from) {
    const node *source = self->held[from];
    if (!source)
        return;
    size_t count = below(self, gc_min(into_node->slots, source->slots) + 1);
    size_t first = below(self, into_node->slots - count + 1);
    size_t from_first = below(self, source->slots - count + 1);
    gc_copy_slots(self->mutator, into, first, gc_get(self->registers[from]), from_first, count);
    memmove(into_node->children + first, source->children + from_first, count * sizeof(node *));
}

static void change_graph(player *self) {
    take_lock(self);
    size_t a = below(self, REGISTERS), b = below(self, REGISTERS);
    bool on_table = !self->held[a] || self->held[a]->slots == 0 || below(self, 4) == 0;
    gc_ref object = gc_get(on_table ? table : self->registers[a]);
    node *n = on_table ? table_node : self->held[a];
    size_t slot = below(self, n->slots), action = below(self, 10);
    if (action < 5)
        store(self, object, n, slot, b);
    else if (action < 9)
        hold(self, b, gc_load(object, slot), n->children[slot]);
    else
        copy_slots(self, object, n, b);
    if (below(self, STEPS_PER_COMPARISON) == 0)
        compare_graph(self->mutator);
    pthread_mutex_unlock(&lock);
}

static void make_garbage(player *self) {
    for (size_t count = below(self, 64); count > 0; count--)
        gc_release(self->mutator,
                   gc_alloc(self->mutator, SITE_GARBAGE, below(self, 4), below(self, 200)));
}

static void *player_main(void *argument) {
    player *self = argument;
    self->mutator = gc_attach(heap);
    for (size_t i = 0; i < REGISTERS; i++)
        self->registers[i] = gc_push(self->mutator, GC_NULL);
    for (size_t steps = play.steps / 2 + below(self, play.steps); steps > 0; steps--) {
        size_t action = below(self, 2000);
        if (action == 0)
            gc_collect(self->mutator);
        else if (action < 700)
            add_object(self);
        else if (action < 1700)
            change_graph(self);
        else
            make_garbage(self);
        gc_poll(self->mutator);
    }
    take_lock(self);
    memset(self->held, 0, sizeof self->held);
    pthread_mutex_unlock(&lock);
    gc_detach(self->mutator);
    return NULL;
}

uint64_t play_random_graph(gc_heap *given_heap, graph_play given_play) {
    heap = given_heap;
    play = given_play;
    EXPECT(given_play.threads > 0 && given_play.threads <= MAX_PLAYERS);
    gc_mutator *mutator = gc_attach(heap);
    table = gc_push(mutator, gc_alloc(mutator, 0, TABLE_SLOTS, 0));
    table_node = model_object(gc_get(table), 0);
    gc_block(mutator);
    /* Each is replaced while the others go on. */
    for (unsigned turn = 0; turn < (play.generations + 1) * play.threads; turn++) {
        player *p = &players[turn % given_play.threads];
        if (turn >= play.threads)
            pthread_join(p->thread, NULL);
        p->random = random_stream(play.seed, turn);
        if (turn < play.generations * play.threads)
            EXPECT(pthread_create(&p->thread, NULL, player_main, p) == 0);
    }
    gc_unblock(mutator);
    gc_collect(mutator);
    compare_graph(mutator);
    gc_detach(mutator);
    return objects_compared;
}
