#include "workloads/structures/treemap.h"

structure_size treemap_size(uint64_t items) {
    uint64_t item_bytes = gc_shape_size(NODE_SLOTS, NODE_BYTES) + 2 * STRING_SIZE;
    uint64_t bytes = gc_shape_size(TREEMAP_SLOTS, TREEMAP_BYTES) + items * item_bytes;
    uint64_t depth = 64 - (uint64_t)__builtin_clzll(items | 1);
    return (structure_size){bytes, bytes, 1 + 3 * items, 5 + items * (12 + 6 * depth)};
}

GC_INLINE bool is_red(gc_ref node) {
    return !gc_is_null(node) && gc_load_word(node, NODE_RED);
}

GC_INLINE void paint(gc_ref node, bool red) {
    gc_store_word(node, NODE_RED, red);
}

GC_INLINE size_t side_of(gc_ref parent, gc_ref child) {
    return gc_same(gc_load(parent, NODE_RIGHT), child) ? NODE_RIGHT : NODE_LEFT;
}

GC_INLINE size_t opposite(size_t side) {
    return NODE_LEFT + NODE_RIGHT - side;
}

/* The child on that side takes the node's place. */
GC_INLINE void rotate(gc_mutator *mutator, gc_ref map, gc_ref node, size_t side) {
    gc_ref child = gc_load(node, side);
    gc_ref inner = gc_load(child, opposite(side));
    gc_ref parent = gc_load(node, NODE_PARENT);
    gc_store(mutator, node, side, inner);
    if (!gc_is_null(inner))
        gc_store(mutator, inner, NODE_PARENT, node);
    gc_store(mutator, child, NODE_PARENT, parent);
    if (gc_is_null(parent))
        gc_store(mutator, map, TREEMAP_ROOT, child);
    else
        gc_store(mutator, parent, side_of(parent, node), child);
    gc_store(mutator, child, opposite(side), node);
    gc_store(mutator, node, NODE_PARENT, child);
}

GC_INLINE void rebalance(gc_mutator *mutator, gc_ref map, gc_ref node) {
    for (gc_ref parent; is_red(parent = gc_load(node, NODE_PARENT));) {
        gc_ref grandparent = gc_load(parent, NODE_PARENT);
        size_t side = side_of(grandparent, parent);
        gc_ref uncle = gc_load(grandparent, opposite(side));
        paint(grandparent, true);
        if (is_red(uncle)) {
            paint(parent, false);
            paint(uncle, false);
            node = grandparent;
            continue;
        }
        if (side_of(parent, node) != side) {
            rotate(mutator, map, parent, opposite(side));
            parent = node;
        }
        paint(parent, false);
        rotate(mutator, map, grandparent, side);
        break;
    }
    paint(gc_load(map, TREEMAP_ROOT), false);
}

GC_INLINE void release_node(gc_ref node) {
    gc_release_uncounted(gc_load(node, NODE_KEY));
    gc_release_uncounted(gc_load(node, NODE_VALUE));
    gc_release_uncounted(node);
}

GC_INLINE void count_released(gc_mutator *mutator, uint64_t nodes) {
    gc_count(mutator, GC_RELEASED, 0, TEXT_BYTES, 2 * nodes);
    gc_count(mutator, GC_RELEASED, NODE_SLOTS, NODE_BYTES, nodes);
}

/* For a duplicate key, the existing node takes the new value. The new node dies with the old. */
static void replace_value(gc_mutator *mutator, gc_ref present, gc_ref node) {
    gc_ref old_value = gc_load(present, NODE_VALUE);
    gc_store(mutator, present, NODE_VALUE, gc_load(node, NODE_VALUE));
    gc_store(mutator, node, NODE_VALUE, old_value);
    release_node(node);
    count_released(mutator, 1);
}

GC_INLINE void insert(gc_mutator *mutator, gc_ref map, gc_ref node) {
    text key = string_text(gc_load(node, NODE_KEY));
    gc_ref parent = GC_NULL;
    size_t side = NODE_LEFT;
    for (gc_ref at = gc_load(map, TREEMAP_ROOT); !gc_is_null(at); at = gc_load(at, side)) {
        int order = text_compare(key, string_text(gc_load(at, NODE_KEY)));
        if (GC_UNLIKELY(order == 0)) {
            replace_value(mutator, at, node);
            return;
        }
        parent = at;
        side = order < 0 ? NODE_LEFT : NODE_RIGHT;
        __asm__("" : "+r"(side)); /* or the compiler may branch on it, and miss half of the time */
    }
    gc_store(mutator, node, NODE_PARENT, parent);
    if (gc_is_null(parent))
        gc_store(mutator, map, TREEMAP_ROOT, node);
    else
        gc_store(mutator, parent, side, node);
    gc_store_word(map, TREEMAP_LENGTH, gc_load_word(map, TREEMAP_LENGTH) + 1);
    rebalance(mutator, map, node);
}

void treemap_fill(runner *self, gc_handle map, uint64_t items) {
    gc_mutator *mutator = self->mutator;
    gc_handle node = self->scratch;
    uint64_t random = self->random;
    for (size_t i = 0; i < items; i++) {
        gc_ref fresh = gc_alloc_uncounted(mutator, SITE_TREEMAP_NODE, NODE_SLOTS, NODE_BYTES);
        paint(fresh, true);
        gc_set(node, fresh);
        gc_ref key = string_create(mutator, &random);
        gc_store(mutator, gc_get(node), NODE_KEY, key);
        gc_ref value = string_create(mutator, &random);
        gc_store(mutator, gc_get(node), NODE_VALUE, value);
        insert(mutator, gc_get(map), gc_get(node));
    }
    gc_set(node, GC_NULL);
    self->random = random;
    self->objects += items;
    gc_count(mutator, GC_ALLOCATED, NODE_SLOTS, NODE_BYTES, items);
    runner_count_strings(self, 2 * items);
}

/* The sample is the first key, the one string that java.util.TreeMap can also reach quickly. */
void treemap_sample(runner *self, gc_ref map) {
    runner_note(self, gc_load_word(map, TREEMAP_LENGTH));
    gc_ref node = gc_load(map, TREEMAP_ROOT);
    if (gc_is_null(node))
        return;
    while (!gc_is_null(gc_load(node, NODE_LEFT)))
        node = gc_load(node, NODE_LEFT);
    runner_note_string(self, gc_load(node, NODE_KEY));
}

static void digest_subtree(runner *self, gc_ref node) {
    for (; !gc_is_null(node); node = gc_load(node, NODE_RIGHT)) {
        digest_subtree(self, gc_load(node, NODE_LEFT));
        runner_note_string(self, gc_load(node, NODE_KEY));
        runner_note_string(self, gc_load(node, NODE_VALUE));
    }
}

void treemap_digest(runner *self, gc_ref map) {
    runner_note(self, gc_load_word(map, TREEMAP_LENGTH));
    digest_subtree(self, gc_load(map, TREEMAP_ROOT));
}

static void release_subtree(gc_ref node) {
    while (!gc_is_null(node)) {
        gc_ref right = gc_load(node, NODE_RIGHT);
        release_subtree(gc_load(node, NODE_LEFT));
        release_node(node);
        node = right;
    }
}

void treemap_release_items(runner *self, gc_ref map) {
    release_subtree(gc_load(map, TREEMAP_ROOT));
    count_released(self->mutator, gc_load_word(map, TREEMAP_LENGTH));
}

void treemap_release(runner *self, gc_ref map) {
    treemap_release_items(self, map);
    gc_release(self->mutator, map);
}

void treemap_clear(runner *self, gc_ref map) {
    gc_store(self->mutator, map, TREEMAP_ROOT, GC_NULL);
    gc_store_word(map, TREEMAP_LENGTH, 0);
}

/* Nothing is allocated, so the old tree stays where it is while it is taken apart. */
static void reinsert_subtree(runner *self, gc_ref map, gc_ref node) {
    while (!gc_is_null(node)) {
        gc_ref left = gc_load(node, NODE_LEFT), right = gc_load(node, NODE_RIGHT);
        gc_store(self->mutator, node, NODE_LEFT, GC_NULL);
        gc_store(self->mutator, node, NODE_RIGHT, GC_NULL);
        paint(node, true);
        string_write(gc_load(node, NODE_KEY), &self->random);
        string_write(gc_load(node, NODE_VALUE), &self->random);
        insert(self->mutator, map, node);
        reinsert_subtree(self, map, left);
        node = right;
    }
}

/* A duplicate key may have left the map short of nodes, so the missing ones are allocated. */
void treemap_refill(runner *self, gc_handle map, uint64_t items) {
    gc_ref root = gc_load(gc_get(map), TREEMAP_ROOT);
    uint64_t nodes = gc_load_word(gc_get(map), TREEMAP_LENGTH);
    treemap_clear(self, gc_get(map));
    reinsert_subtree(self, gc_get(map), root);
    self->strings += 2 * nodes;
    treemap_fill(self, map, items - nodes);
}
