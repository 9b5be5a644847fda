/* Allocation in cells, and a barrier that shows the marker each reference that is overwritten. */
#pragma once

#include "gc/collectors/concurrent.h"
#include "gc/families/cell_allocation.h"
#include "gc/families/copy_by_stores.h"
#include "gc/families/plain_inits.h"
#include "gc/families/plain_loads.h"

#include <string.h>

#define GC_FAMILY_COLLECTORS &gc_concurrent

/* The release pairs with the marker's load, so a marker that sees a new object sees its mark. */
GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    if (((gc_snapshot_mutator *)mutator)->marking && into->slots[slot].object)
        gc_shade(mutator, into->slots[slot].object);
    __atomic_store_n(&into->slots[slot].object, value.object, __ATOMIC_RELEASE);
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    if (((gc_snapshot_mutator *)mutator)->marking)
        gc_copy_by_stores(mutator, into, first, from, count);
    else
        memmove(into->slots + first, from, count * sizeof *from);
}
