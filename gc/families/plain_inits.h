/* Families include this if stores into a new object need no write barrier. */
#pragma once

#include "gc/mutator.h"

GC_INLINE void gc_family_init(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    (void)mutator;
    into->slots[slot] = value;
}
