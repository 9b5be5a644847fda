/* Bump allocation, and a barrier that compares the ranks of two blocks. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/traced.h"
#include "gc/mechanisms/ranks.h"

extern const gc_collector gc_beltway, gc_older_first;
#define GC_FAMILY_COLLECTORS &gc_beltway, &gc_older_first

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    size_t size = gc_shape_size(slots, bytes);
    return gc_stamp(GC_UNLIKELY(size > GC_MAX_MEDIUM_BYTES) ? gc_allocate_slow(mutator, size)
                                                            : gc_bump(mutator, size),
                    slots, bytes);
}

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    /* Blocks are page-aligned, so a reference within one page needs no look at the ranks. */
    const uintptr_t page_bytes = 4096;
    for (gc_ref *slot = into->slots + first; slot < into->slots + first + count; slot++)
        if (((uintptr_t)slot ^ (uintptr_t)slot->object) >= page_bytes &&
            GC_UNLIKELY(gc_is_collected_sooner((gc_ranked_mutator *)mutator, slot)))
            gc_remember_across(mutator, slot);
}

/* Initialising stores need the barrier too: a new object may be collected after its targets. */
GC_INLINE void gc_family_init(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    gc_family_store(mutator, into, slot, value);
}
