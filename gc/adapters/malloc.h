#pragma once

#include "gc/collector.h"

extern const gc_collector gc_glibc, gc_jemalloc, gc_mimalloc, gc_tcmalloc, gc_any_malloc;

#define GC_TALLY_MAX_BYTES ((size_t)2048)

/* Asking the allocator for every object's physical size would slow it. So small objects are only
 * counted by size, and each size is asked about once, when totals are wanted. */
typedef struct gc_tally {
    uint64_t large_bytes;
    uint64_t counts[GC_TALLY_MAX_BYTES / GC_WORD_BYTES + 1];
} gc_tally;

typedef struct gc_malloc_mutator {
    gc_mutator base;
    gc_tally tallies[GC_EVENTS];
} gc_malloc_mutator;

typedef struct gc_malloc_heap {
    gc_heap base;
    size_t physical_sizes[GC_TALLY_MAX_BYTES / GC_WORD_BYTES + 1]; /* 0 until asked */
} gc_malloc_heap;

gc_library gc_malloc_load(const gc_config *config, char **argv);
void gc_malloc_totals(gc_heap *heap, gc_totals *out);
size_t gc_malloc_physical_size(void *block, size_t size);
