/* Sleator and Tarjan's splay tree, with a payload at each node. An iteration inserts a random key
 * and removes the node nearest another. So nearly all that is made survives a nursery, dies in no
 * order, and every access rewrites the old nodes on its path. */
#include "workloads/apps/parts.h"

enum { LEFT, RIGHT, PAYLOAD, SPLAY_SLOTS, KEY = SPLAY_SLOTS };
#define NODE_BYTES (gc_shape_size(SPLAY_SLOTS, GC_WORD_BYTES) + PAYLOAD_BYTES)

typedef struct state {
    gc_handle root;
    gc_handle spare; /* holds the two trees that a splay assembles */
} state;

static uint64_t nodes_of(const work *w) {
    return gc_max(1, work_live_share(w) / NODE_BYTES);
}

static work_size size(const work *w) {
    return (work_size){
        .peak_live_bytes = (nodes_of(w) + 2) * NODE_BYTES,
        .setup_bytes = (nodes_of(w) + 1) * NODE_BYTES,
        .setup_objects = nodes_of(w) * (1 + PAYLOAD_OBJECTS),
        .iteration_bytes = NODE_BYTES,
        .iteration_objects = 1 + PAYLOAD_OBJECTS,
        .iteration_releases = 1,
        .iteration_ns = 1000,
    };
}

/* Splays from the top down, and returns the new root: the key's node, or a neighbour of it. */
static gc_ref splay(runner *self, gc_ref top, uint64_t key) {
    gc_mutator *mutator = self->mutator;
    gc_ref spare = gc_get(((state *)self->state)->spare), ends[2] = {spare, spare};
    while (gc_load_word(top, KEY) != key) {
        size_t side = key > gc_load_word(top, KEY);
        gc_ref child = gc_load(top, side);
        if (gc_is_null(child))
            break;
        if (gc_load_word(child, KEY) != key && (key > gc_load_word(child, KEY)) == side) {
            gc_store(mutator, top, side, gc_load(child, !side));
            gc_store(mutator, child, !side, top);
            top = child;
            if (gc_is_null(gc_load(top, side)))
                break;
        }
        gc_store(mutator, ends[!side], side, top);
        ends[!side] = top;
        top = gc_load(top, side);
    }
    for (size_t side = LEFT; side <= RIGHT; side++) {
        gc_store(mutator, ends[side], !side, gc_load(top, side));
        gc_store(mutator, top, side, gc_load(spare, !side));
        gc_store(mutator, spare, !side, GC_NULL);
    }
    return top;
}

/* The generator never repeats a value, so no two nodes have the same key. */
static void insert(runner *self) {
    state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    gc_push(mutator, payload_create(self));
    gc_ref node = gc_alloc(mutator, SITE_SPLAY_NODE, SPLAY_SLOTS, GC_WORD_BYTES);
    uint64_t key = random_next(&self->random);
    gc_store_word(node, KEY, key);
    gc_init(mutator, node, PAYLOAD, gc_pop(mutator));
    self->objects++;
    if (!gc_is_null(gc_get(s->root))) {
        gc_ref near = splay(self, gc_get(s->root), key);
        size_t side = key > gc_load_word(near, KEY);
        gc_store(mutator, node, side, gc_load(near, side));
        gc_store(mutator, node, !side, near);
        gc_store(mutator, near, side, GC_NULL);
    }
    gc_set(s->root, node);
}

static void release_node(runner *self, gc_ref node) {
    payload_release(self, gc_load(node, PAYLOAD));
    gc_release(self->mutator, node);
}

static void remove_one(runner *self) {
    state *s = (state *)self->state;
    gc_ref gone = splay(self, gc_get(s->root), random_next(&self->random));
    gc_ref root = gc_load(gone, RIGHT);
    if (!gc_is_null(gc_load(gone, LEFT))) {
        gc_ref greatest = splay(self, gc_load(gone, LEFT), UINT64_MAX);
        gc_store(self->mutator, greatest, RIGHT, root);
        root = greatest;
    }
    gc_set(s->root, root);
    runner_note(self, gc_load_word(gone, KEY));
    release(self, gone, release_node);
}

static void iterate(runner *self, uint64_t iterations) {
    for (uint64_t i = 0; i < iterations; i++) {
        insert(self);
        remove_one(self);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    s->root = gc_push(self->mutator, GC_NULL);
    s->spare = gc_push(self->mutator, gc_alloc(self->mutator, SITE_SPLAY_NODE, 2, 0));
    for (uint64_t left = nodes_of(self->work); left > 0; left--)
        insert(self);
}

/* With random keys, the depth stays near the logarithm of the size. */
static void digest(runner *self, gc_ref node) {
    for (; !gc_is_null(node); node = gc_load(node, RIGHT)) {
        digest(self, gc_load(node, LEFT));
        runner_note(self, gc_load_word(node, KEY));
        payload_digest(self, gc_load(node, PAYLOAD));
    }
}

static void finish(runner *self) {
    digest(self, gc_get(((state *)self->state)->root));
}

const workload workload_splay = {
    .name = "splay",
    .version = 1,
    .help = "A tree under constant restructuring, where nearly everything survives the nursery",
    .default_counts = {250000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
