/* Sliding compaction, after Kermany and Petrank's Compressor. Marking sets the bit of every live
 * word; an object's new address is then the count of set bits before it, which a table of running
 * counts makes quick. So one pass both updates references and moves objects, in order, and needs
 * no room in headers and no reserve. */
#pragma once

#include "gc/collector.h"
#include "gc/mechanisms/extent_marks.h"

/* One running count covers two words of the bitmap. */
#define GC_COMPACTOR_UNIT_BYTES (2 * GC_BITMAP_SPAN_BYTES)
#define GC_COMPACTOR_TABLE_BYTES_PER_UNIT (3 * sizeof(uint64_t))
#define GC_COMPACTOR_REGIONS 2

typedef struct gc_compactor {
    gc_extent_marks marks; /* free for other uses between compactions */
    uint64_t *live_words_before;
    uint64_t survivor_flags; /* set in every survivor's header */
} gc_compactor;

/* `space_bytes` is a multiple of GC_COMPACTOR_UNIT_BYTES. */
void gc_compactor_init(gc_compactor *compactor, gc_heap *heap, char *base, size_t space_bytes);
/* All reachable objects must lie in the space's first `used_bytes`. Returns their total size. */
size_t gc_compact(gc_compactor *compactor, gc_mutator *self, size_t used_bytes);
