/* Marks a line space: a bit for each object that is read, and a byte for each line in use. */
#pragma once

#include "gc/mechanisms/line_space.h"

/* How to treat reachable objects that lie outside the space, such as in a nursery. */
typedef struct gc_outsiders {
    /* Visits a slot that holds one. It pushes the object's slots if it is the first to reach it. */
    void (*visit)(gc_mutator *self, gc_ref *slot, bool shared);
    bool (*was_reached)(const gc_object *object);
} gc_outsiders;

/* Flags the survivors as old. Every allocator must be reset before this, and the space be swept
 * after it. */
void gc_line_space_mark(gc_line_space *space, gc_mutator *self, const gc_outsiders *outsiders);
