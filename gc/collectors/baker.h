/* What baker's read barrier needs. */
#pragma once

#include "gc/mutator.h"

typedef struct baker_mutator {
    gc_mutator base;
    gc_interruption traps; /* the unreported burst: its first start and total length */
} baker_mutator;

typedef struct baker_from_space {
    uintptr_t base;
    size_t bytes; /* 0 between cycles */
} baker_from_space;

extern const gc_collector gc_baker;

/* This points into the heap that this thread attached to last, since gc_load takes no mutator. The
 * from-space changes only in pauses. */
extern __thread const baker_from_space *baker_own_from_space;

/* The read barrier calls this when a slot holds a from-space object. It returns the copy. */
gc_object *baker_trap(const gc_ref *slot, gc_object *object);
