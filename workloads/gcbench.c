/* GCBench, by John Ellis, Pete Kovac and Hans Boehm: binary trees of depths 4 to 16, built top down
 * and bottom up and dropped at once, beside a long-lived tree and an array of numbers.
 *
 * An iteration is one depth in one direction, and builds as many trees as make up one of depth 16,
 * so 112 iterations are one classic run. The classic "stretch" tree is left out: it only served to
 * grow the heap, which --heap does here. */
#include "workloads/core/release.h"
#include "workloads/core/ring.h"
#include "workloads/structures/string.h"

enum { LEFT, RIGHT, TREE_SLOTS, TREE_LABEL = TREE_SLOTS };
enum { TREE_BYTES = 8, MIN_DEPTH = 4, MAX_DEPTH = 16, DEPTHS = (MAX_DEPTH - MIN_DEPTH) / 2 + 1 };
/* Releases of trees this deep are all timed: they are slow enough, and too rare to sample. */
enum { ALWAYS_TIMED_DEPTH = 12 };
#define NODE_SIZE gc_shape_size(TREE_SLOTS, TREE_BYTES)
#define MAX_NUMBERS ((size_t)500000)

typedef struct state {
    gc_handle long_lived;
    ring arrays;
    uint64_t step;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static uint64_t nodes_in(unsigned depth) {
    return (UINT64_C(2) << depth) - 1;
}

/* The tree takes up to half of the live size, and arrays the rest: 8M gives the classic two. */
typedef struct live_set {
    unsigned depth;
    size_t arrays, numbers;
} live_set;

static live_set live_set_for(const work *w) {
    uint64_t bytes = work_live_share(w);
    live_set set = {0};
    while (nodes_in(set.depth + 1) * NODE_SIZE <= bytes / 2)
        set.depth++;
    size_t numbers = (bytes - gc_min(bytes, nodes_in(set.depth) * NODE_SIZE)) / sizeof(uint64_t);
    set.numbers = gc_min(numbers, MAX_NUMBERS);
    set.arrays = gc_max(1, numbers / MAX_NUMBERS);
    return set;
}

static work_size size(const work *w) {
    uint64_t trees = 0;
    for (unsigned depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += 2)
        trees += nodes_in(MAX_DEPTH) / nodes_in(depth);
    live_set set = live_set_for(w);
    uint64_t live_bytes = nodes_in(set.depth) * NODE_SIZE + ring_bytes(set.arrays) +
                          set.arrays * gc_shape_size(0, set.numbers * sizeof(uint64_t));
    return (work_size){
        .peak_live_bytes = live_bytes + nodes_in(MAX_DEPTH) * NODE_SIZE,
        .setup_bytes = live_bytes,
        .setup_objects = nodes_in(set.depth) + set.arrays,
        .iteration_bytes = nodes_in(MAX_DEPTH) * NODE_SIZE,
        .iteration_objects = nodes_in(MAX_DEPTH),
        .iteration_releases = trees / DEPTHS,
        .iteration_ns = 5 * nodes_in(MAX_DEPTH),
    };
}

GC_INLINE gc_ref new_node(runner *self) {
    gc_ref node = gc_alloc_uncounted(self->mutator, SITE_TREE_NODE, TREE_SLOTS, TREE_BYTES);
    gc_store_word(node, TREE_LABEL, self->objects++);
    return node;
}

/* Parents are older than their children. */
static void populate(runner *self, gc_handle node, unsigned depth) {
    gc_mutator *mutator = self->mutator;
    for (size_t side = LEFT; side <= RIGHT; side++) {
        gc_ref child = new_node(self);
        gc_store(mutator, gc_get(node), side, child);
    }
    if (depth == 1)
        return;
    gc_handle child = gc_push(mutator, gc_load(gc_get(node), LEFT));
    populate(self, child, depth - 1);
    gc_set(child, gc_load(gc_get(node), RIGHT));
    populate(self, child, depth - 1);
    gc_pop(mutator);
}

static gc_ref build_top_down(runner *self, unsigned depth) {
    gc_handle root = gc_push(self->mutator, new_node(self));
    if (depth > 0)
        populate(self, root, depth);
    return gc_pop(self->mutator);
}

/* Children are older than their parents. */
static gc_ref build_bottom_up(runner *self, unsigned depth) {
    if (depth == 0)
        return new_node(self);
    gc_mutator *mutator = self->mutator;
    gc_push(mutator, build_bottom_up(self, depth - 1));
    gc_push(mutator, build_bottom_up(self, depth - 1));
    gc_ref node = new_node(self);
    gc_init(mutator, node, RIGHT, gc_pop(mutator));
    gc_init(mutator, node, LEFT, gc_pop(mutator));
    return node;
}

static void release_tree(runner *self, gc_ref node) {
    while (!gc_is_null(node)) {
        gc_ref right = gc_load(node, RIGHT);
        release_tree(self, gc_load(node, LEFT));
        gc_release_uncounted(node);
        node = right;
    }
}

/* Adds one random path from the root to a leaf to the checksum. */
static void sample_tree(runner *self, gc_ref node) {
    for (uint64_t turns = random_next(&self->random); !gc_is_null(node); turns <<= 1) {
        runner_note(self, gc_load_word(node, TREE_LABEL));
        node = gc_load(node, turns >> 63);
    }
}

static void iterate(runner *self, uint64_t iterations) {
    state *s = (state *)self->state;
    for (uint64_t i = 0; i < iterations; i++, s->step++) {
        unsigned depth = MIN_DEPTH + 2 * (unsigned)(s->step / 2 % DEPTHS);
        for (uint64_t trees = nodes_in(MAX_DEPTH) / nodes_in(depth); trees > 0; trees--) {
            gc_open_scope(self->mutator, GC_NULL);
            gc_ref tree = s->step % 2 ? build_bottom_up(self, depth) : build_top_down(self, depth);
            sample_tree(self, tree);
            if (depth < ALWAYS_TIMED_DEPTH)
                release_whole(self, tree, release_tree);
            else
                release_whole_timed(self, tree, release_tree);
            gc_count(self->mutator, GC_ALLOCATED, TREE_SLOTS, TREE_BYTES, nodes_in(depth));
            gc_count(self->mutator, GC_RELEASED, TREE_SLOTS, TREE_BYTES, nodes_in(depth));
            gc_poll(self->mutator);
        }
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    live_set set = live_set_for(self->work);
    s->long_lived = gc_push(self->mutator, build_top_down(self, set.depth));
    gc_count(self->mutator, GC_ALLOCATED, TREE_SLOTS, TREE_BYTES, nodes_in(set.depth));
    s->arrays = ring_create(self, set.arrays);
    for (size_t i = 0; i < set.arrays; i++) {
        gc_ref array = gc_alloc(self->mutator, SITE_NUMBERS, 0, set.numbers * sizeof(uint64_t));
        for (size_t word = 0; word < set.numbers; word++)
            gc_store_word(array, word, random_next(&self->random));
        ring_set(self, &s->arrays, i, array);
    }
    self->objects += set.arrays;
}

static void digest_tree(runner *self, gc_ref node) {
    for (; !gc_is_null(node); node = gc_load(node, RIGHT)) {
        runner_note(self, gc_load_word(node, TREE_LABEL));
        digest_tree(self, gc_load(node, LEFT));
    }
}

static void digest_numbers(runner *self, gc_ref array) {
    for (size_t word = 0; word < gc_byte_count(array) / sizeof(uint64_t); word++)
        runner_note(self, gc_load_word(array, word));
}

static void finish(runner *self) {
    state *s = (state *)self->state;
    digest_tree(self, gc_get(s->long_lived));
    ring_each(self, &s->arrays, digest_numbers);
}

const workload workload_gcbench = {
    .name = "gcbench",
    .version = 1,
    .help = "Boehm's binary trees; 112 iterations are one classic run",
    .default_counts = {224},
    .default_live_bytes = UINT64_C(8) << 20,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
