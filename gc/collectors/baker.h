/* What baker's read barrier needs. */
#pragma once

#include "gc/mutator.h"

typedef struct baker_mutator {
    gc_mutator base;
    gc_interruption traps; /* not yet reported; they began at its start, and took its length */
} baker_mutator;

typedef struct baker_from_space {
    uintptr_t base;
    size_t bytes; /* 0 between cycles */
} baker_from_space;

extern const gc_collector gc_baker;

/* Of the heap that this thread attached to last, since a load names no mutator. The space changes
 * only in pauses. */
extern __thread const baker_from_space *baker_own_from_space;

/* The slot was seen to hold this object of from-space. Returns its copy. */
gc_object *baker_trap(const gc_ref *slot, gc_object *object);
