/* Blocks are ranked in the order in which they will be collected, and those of one rank form an
 * increment. A slot is remembered if its target's increment is collected before its own. */
#pragma once

#include "gc/mechanisms/block_space.h"

typedef struct gc_ranked_mutator {
    gc_mutator base;
    const char *blocks;
    const uint64_t *ranks;
    gc_buffer log; /* of gc_ref *: slots, which a pause sorts by their objects' increments */
} gc_ranked_mutator;

/* Relaxed order is enough: a block's rank is set before anything in it is published. */
GC_INLINE uint64_t gc_rank_of(const gc_ranked_mutator *self, const void *address) {
    size_t block = (size_t)((const char *)address - self->blocks) / GC_BLOCK_BYTES;
    return __atomic_load_n(&self->ranks[block], __ATOMIC_RELAXED);
}

GC_INLINE bool gc_is_collected_sooner(const gc_ranked_mutator *self, gc_ref *slot) {
    return slot->object && gc_rank_of(self, slot->object) < gc_rank_of(self, slot);
}

GC_INLINE void gc_log_slot(gc_ranked_mutator *self, gc_ref *slot) {
    *(gc_ref **)gc_buffer_push(self->base.heap, &self->log, sizeof(gc_ref *)) = slot;
}

/* This is the write barrier's slow path. */
void gc_remember_across(gc_mutator *mutator, gc_ref *slot);
