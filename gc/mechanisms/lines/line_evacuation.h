/* Immix's opportunistic evacuation. Some blocks are chosen before a marking, which then copies
 * their objects out while free blocks last, and marks the rest in place. */
#pragma once

#include "gc/mechanisms/lines/line_space.h"

/* The next two choose blocks, and return how many. Every allocator must be reset. */

/* Chooses the sparsest blocks whose objects the free blocks can hold, by the last sweep's marks. It
 * takes those that no allocator has opened since. If there are none, it takes any if `even_opened`
 * is set. */
size_t gc_line_space_choose_sparse(gc_line_space *space, bool even_opened);
/* Chooses the blocks that hold only objects which were allocated since the last sweep. */
size_t gc_line_space_choose_new(gc_line_space *space);

/* Handles an object in a chosen block. Returns its copy, which may not be marked yet.
 * Otherwise it returns null, and `*stays` tells whether this call marked it in place. */
gc_object *gc_line_space_evacuate(gc_line_space *space, gc_mutator *self, gc_object *object,
                                  bool *stays, bool shared);
/* Call this after the marking. */
void gc_line_space_end_evacuation(gc_line_space *space);
