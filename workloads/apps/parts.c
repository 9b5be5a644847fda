#include "workloads/apps/parts.h"

static gc_ref create(runner *self, unsigned levels) {
    gc_mutator *mutator = self->mutator;
    gc_push(mutator, levels > 1 ? create(self, levels - 1) : app_string(self));
    gc_push(mutator, levels > 1
                         ? create(self, levels - 1)
                         : blob_create(self, SITE_PAYLOAD_BLOB, PAYLOAD_BLOB_WORDS, self->random));
    gc_ref node = gc_alloc(mutator, SITE_TREE_NODE, 2, 0);
    gc_init(mutator, node, 1, gc_pop(mutator));
    gc_init(mutator, node, 0, gc_pop(mutator));
    self->objects++;
    return node;
}

gc_ref payload_create(runner *self) {
    return create(self, PAYLOAD_LEVELS);
}

static void digest(runner *self, gc_ref node, unsigned levels) {
    if (levels > 1) {
        digest(self, gc_load(node, 0), levels - 1);
        digest(self, gc_load(node, 1), levels - 1);
    } else {
        runner_note_string(self, gc_load(node, 0));
        blob_digest(self, gc_load(node, 1));
    }
}

void payload_digest(runner *self, gc_ref payload) {
    digest(self, payload, PAYLOAD_LEVELS);
}

static void release_tree(gc_mutator *mutator, gc_ref node, unsigned levels) {
    for (size_t side = 0; side < 2; side++) {
        if (levels > 1)
            release_tree(mutator, gc_load(node, side), levels - 1);
        else
            gc_release(mutator, gc_load(node, side));
    }
    gc_release(mutator, node);
}

void payload_release(runner *self, gc_ref payload) {
    release_tree(self->mutator, payload, PAYLOAD_LEVELS);
}

const char *app_why_unscoped(const work *w) {
    (void)w;
    return "its objects refer to each other across lifetimes, and die one by one";
}
