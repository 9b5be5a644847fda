/* Bump allocation, and a read barrier that traps on references to from-space. */
#pragma once

#include "gc/collectors/baker.h"
#include "gc/families/bump_allocation.h"
#include "gc/families/copy_by_stores.h"
#include "gc/families/plain_inits.h"

#include <string.h>

#define GC_FAMILY_COLLECTORS &gc_baker

/* The acquire pairs with the release in baker's `mend`, so the copy's contents are visible. */
GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_ACQUIRE);
    if (GC_UNLIKELY((uintptr_t)object - baker_own_from_space->base < baker_own_from_space->bytes))
        object = baker_trap(slot, object);
    return (gc_ref){object};
}

/* Another thread may be forwarding this slot. The release passes on what gc_family_load saw. */
GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    (void)mutator;
    __atomic_store_n(&into->slots[slot].object, value.object, __ATOMIC_RELEASE);
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    if (baker_own_from_space->bytes > 0)
        gc_copy_by_stores(mutator, into, first, from, count);
    else
        memmove(into->slots + first, from, count * sizeof *from);
}
