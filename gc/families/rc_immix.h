/* Bump allocation, and a barrier that logs the first store to each counted slot between pauses. */
#pragma once

#include "gc/collectors/rc_immix/barrier.h"
#include "gc/families/bump_allocation.h"
#include "gc/families/copy_by_stores.h"
#include "gc/mechanisms/block_space.h"

#define GC_FAMILY_COLLECTORS &gc_rc_immix
#define GC_TAGGED_ABOVE_BYTES GC_MAX_MEDIUM_BYTES

GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    return (gc_ref){gc_untagged(slot->object)};
}

/* A marker may read the slot. Relaxed order is enough, since it follows only what is older than its
 * trace. */
GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    gc_object *old = into->slots[slot].object;
    __atomic_store_n(&into->slots[slot].object, value.object, __ATOMIC_RELAXED);
    if (rc_is_counted(old))
        rc_log(mutator, into->slots + slot, old);
}

/* Only a large object has counted slots from the start. For others the test folds away. */
GC_INLINE void gc_family_init(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    gc_object *old = into->slots[slot].object;
    into->slots[slot] = value;
    if (GC_UNLIKELY(rc_is_counted(old)))
        rc_log(mutator, into->slots + slot, old);
}

GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    gc_copy_by_stores(mutator, into, first, from, count);
}
