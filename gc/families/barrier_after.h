/* Families include this if their write barrier runs after the store. */
#pragma once

#include "gc/families/plain_loads.h"

#include <string.h>

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count);

GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    into->slots[slot] = value;
    gc_family_barrier(mutator, into, slot, 1);
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    memmove(into->slots + first, from, count * sizeof *from);
    gc_family_barrier(mutator, into, first, count);
}
