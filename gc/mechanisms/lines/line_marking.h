/* Marks a line space: a bit for each object that is read, and a byte for each line in use. */
#pragma once

#include "gc/mechanisms/lines/line_space.h"
#include "gc/mechanisms/tracer.h"

typedef struct gc_line_marking {
    /* These two handle reachable objects outside the space, such as in a nursery. The first visits
     * a slot that holds one, and pushes the object's slots if it is the first to reach it. */
    void (*visit_outsider)(gc_mutator *self, gc_ref *slot, bool shared);
    bool (*outsider_was_reached)(const gc_object *object);
    bool young_only;            /* the last marking's marks stay, and so its survivors do too */
    gc_root_source *more_roots; /* may be null */
} gc_line_marking;

/* Flags the survivors as old, and evacuates the blocks that were chosen for that. Every allocator
 * must be reset before this, and the space be swept after it. */
void gc_line_space_mark(gc_line_space *space, gc_mutator *self, const gc_line_marking *how);
