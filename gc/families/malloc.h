/* malloc and free, with a tally of their bytes. */
#pragma once

#include "gc/adapters/malloc.h"
#include "gc/families/malloc_calls.h"

#define GC_FAMILY_COLLECTORS &gc_glibc, &gc_jemalloc, &gc_mimalloc, &gc_tcmalloc, &gc_any_malloc

GC_INLINE void gc_family_count(gc_mutator *mutator, gc_event event, gc_object *object, size_t size,
                               uint64_t objects) {
    gc_tally *tally = &((gc_malloc_mutator *)mutator)->tallies[event];
    if (GC_UNLIKELY(size > GC_TALLY_MAX_BYTES))
        tally->large_bytes += gc_malloc_physical_size(object, size);
    else
        tally->counts[size / GC_WORD_BYTES] += objects;
}
