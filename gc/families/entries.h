/* This family is gen with read and write barriers that maintain an entry table. */
#pragma once

#include "gc/families/copy_by_stores.h"
#include "gc/families/generational_allocation.h"
#include "gc/mechanisms/entry_table.h"

#define GC_FAMILY_COLLECTORS GC_GEN_COLLECTORS

GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    return gc_through_entry(*slot);
}

GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    if (GC_UNLIKELY(into->header & GC_HEADER_OLD))
        gc_store_by_entry(mutator, into->slots + slot, value);
    else
        into->slots[slot] = value;
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    gc_copy_by_stores(mutator, into, first, from, count);
}
