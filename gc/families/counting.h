/* Allocation in cells, and a barrier that logs the changes to reference counts. */
#pragma once

#include "gc/collectors/refcount/barrier.h"
#include "gc/families/cell_allocation.h"
#include "gc/families/copy_by_stores.h"
#include "gc/families/plain_inits.h"
#include "gc/families/plain_loads.h"

#include <string.h>

#define GC_FAMILY_COLLECTORS &gc_refcount

GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    if (GC_UNLIKELY(into->header & GC_HEADER_COUNTED))
        gc_store_counted(mutator, into->slots + slot, value);
    else
        into->slots[slot] = value;
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    if (into->header & GC_HEADER_COUNTED)
        gc_copy_by_stores(mutator, into, first, from, count);
    else
        memmove(into->slots + first, from, count * sizeof *from);
}
