/* Bump allocation, and a read barrier that traps on references to from-space. */
#pragma once

#include "gc/collectors/baker.h"
#include "gc/families/bump_allocation.h"
#include "gc/families/copy_by_stores.h"
#include "gc/families/plain_inits.h"

#include <string.h>

#define GC_FAMILY_COLLECTORS &gc_baker

/* Acquire pairs with the mending of the slot, so that a copy is seen whole. */
GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_ACQUIRE);
    if (GC_UNLIKELY((uintptr_t)object - baker_own_from_space->base < baker_own_from_space->bytes))
        object = baker_trap(slot, object);
    return (gc_ref){object};
}

/* Atomic, since another thread may be mending the slot. Release passes on what the load saw. */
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
