/* Families include this if their write barrier must see each store separately. */
#pragma once

#include "gc/mutator.h"

GC_INLINE gc_ref gc_family_load(const gc_ref *slot);
GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value);

GC_INLINE void gc_copy_by_stores(gc_mutator *mutator, gc_object *into, size_t first,
                                 const gc_ref *from, size_t count) {
    bool backwards = (uintptr_t)(into->slots + first) - (uintptr_t)from < count * sizeof *from;
    for (size_t done = 0; done < count; done++) {
        size_t i = backwards ? count - 1 - done : done;
        gc_family_store(mutator, into, first + i, gc_family_load(from + i));
    }
}
