/* A red-black tree with parent links, from string keys to string values. */
#pragma once

#include "workloads/structures/structure.h"

enum { TREEMAP_ROOT, TREEMAP_SLOTS, TREEMAP_LENGTH = TREEMAP_SLOTS };
enum { TREEMAP_BYTES = 8 };

/* A side is NODE_LEFT or NODE_RIGHT. */
enum {
    NODE_LEFT,
    NODE_RIGHT,
    NODE_PARENT,
    NODE_KEY,
    NODE_VALUE,
    NODE_SLOTS,
    NODE_RED = NODE_SLOTS
};
enum { NODE_BYTES = 1 };

structure_size treemap_size(uint64_t items);
void treemap_fill(runner *self, gc_handle map, uint64_t items);
void treemap_sample(runner *self, gc_ref map);
void treemap_digest(runner *self, gc_ref map);
void treemap_release(runner *self, gc_ref map);
void treemap_release_items(runner *self, gc_ref map);
void treemap_clear(runner *self, gc_ref map);
void treemap_refill(runner *self, gc_handle map, uint64_t items);

static inline gc_ref treemap_create(runner *self, uint64_t items) {
    (void)items;
    gc_ref map = gc_alloc(self->mutator, SITE_TREEMAP, TREEMAP_SLOTS, TREEMAP_BYTES);
    gc_store_word(map, TREEMAP_LENGTH, 0);
    self->objects++;
    return map;
}

static const structure treemap_structure = {treemap_size,          treemap_create, treemap_fill,
                                            treemap_sample,        treemap_digest, treemap_release,
                                            treemap_release_items, treemap_clear,  treemap_refill};
