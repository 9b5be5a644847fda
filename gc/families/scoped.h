/* Bump allocation in the current scope, and a barrier that checks each store. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/no_counting.h"
#include "gc/mechanisms/scopes.h"

extern const gc_collector gc_region_collector;
#define GC_FAMILY_COLLECTORS &gc_region_collector

#define GC_FAMILY_POLLS 0
#define GC_NEEDS_RELEASE 0
#define GC_HAS_SCOPES 1

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    (void)site;
    size_t size = gc_shape_size(slots, bytes);
    gc_scope *scope = ((gc_scoped_mutator *)mutator)->current;
    char *start = scope->cursor;
    if (GC_UNLIKELY((uintptr_t)start + size > (uintptr_t)scope->limit))
        return gc_stamp(gc_scope_allocate(mutator, size), slots, bytes);
    scope->cursor = start + size;
    return gc_stamp((gc_object *)start, slots, bytes);
}

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    for (size_t slot = first; slot < first + count; slot++) {
        const gc_object *value = into->slots[slot].object;
        if (value && GC_UNLIKELY(gc_scope_of(mutator, value) != gc_scope_of(mutator, into)))
            gc_scope_check(mutator, gc_scope_of(mutator, into), gc_scope_of(mutator, value));
    }
}

GC_INLINE void gc_family_init(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    gc_family_store(mutator, into, slot, value);
}

GC_INLINE void gc_family_release(gc_object *object) {
    (void)object;
}
