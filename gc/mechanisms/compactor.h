/* Sliding compaction, after Kermany and Petrank's Compressor. Marking sets the bit of every live
 * word; an object's new address is then the count of set bits before it, which a table of running
 * counts makes quick. So objects keep their order, and need no room in headers and no reserve.
 * All threads take part in every step. */
#pragma once

#include "gc/collector.h"
#include "gc/mechanisms/extent_marks.h"

/* One running count covers two words of the bitmap. */
#define GC_COMPACTOR_UNIT_BYTES (2 * GC_BITMAP_SPAN_BYTES)
#define GC_COMPACTOR_TABLE_BYTES_PER_UNIT (3 * sizeof(uint64_t))
#define GC_COMPACTOR_REGIONS 2
#define GC_MAX_PILES 64

typedef struct gc_compactor {
    gc_extent_marks marks; /* free for other uses between compactions */
    uint64_t *live_words_before;
    uint64_t survivor_flags; /* set in every survivor's header */

    /* After a compaction, the survivors fill these ranges. Each starts at a chunk's boundary. */
    gc_region piles[GC_MAX_PILES];
    size_t pile_count;
} gc_compactor;

/* `space_bytes` is a multiple of GC_COMPACTOR_UNIT_BYTES. */
void gc_compactor_init(gc_compactor *compactor, gc_heap *heap, char *base, size_t space_bytes);
/* All reachable objects must lie in the space's first `used_bytes`. Returns their total size. */
size_t gc_compact(gc_compactor *compactor, gc_mutator *self, size_t used_bytes);
/* Like gc_compact, but the objects in each `share_bytes` of the space slide to the start of that
 * share, and so stay on its NUMA node. There may be up to GC_MAX_PILES shares. */
size_t gc_compact_shares(gc_compactor *compactor, gc_mutator *self, size_t used_bytes,
                         size_t share_bytes);
