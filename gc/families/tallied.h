/* Families include this to count the bytes that they take from malloc. */
#pragma once

#include "gc/adapters/malloc.h"

GC_INLINE void gc_family_count(gc_mutator *mutator, gc_event event, gc_object *object, size_t size,
                               uint64_t objects) {
    gc_tally *tally = &((gc_malloc_mutator *)mutator)->tallies[event];
    if (GC_UNLIKELY(size > GC_TALLY_MAX_BYTES))
        tally->large_bytes += gc_malloc_physical_size(object, size);
    else
        tally->counts[size / GC_WORD_BYTES] += objects;
}
