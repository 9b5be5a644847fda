/* Relaxed order is enough: the end of the task publishes the counts. */
#include "gc/core/tally.h"

#include <string.h>

void gc_tally_add(void *sum, const void *tally, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
        ((uint64_t *)sum)[i] += ((const uint64_t *)tally)[i];
}

void gc_tally_hand_in(const gc_mutator *owner, void *tally, size_t bytes) {
    gc_team *team = &owner->heap->world.teams[owner->index / GC_TEAM_SIZE];
    const uint64_t *counts = tally;
    for (size_t i = 0; i < bytes / sizeof *counts; i++)
        if (counts[i])
            atomic_fetch_add_explicit(&team->tally[i], counts[i], memory_order_relaxed);
    memset(tally, 0, bytes);
}

void gc_tally_collect(const gc_heap *heap, void *sum, size_t bytes) {
    memset(sum, 0, bytes);
    for (unsigned team = 0; team < gc_teams_for(gc_mutator_records(heap)); team++) {
        for (size_t i = 0; i < bytes / sizeof(uint64_t); i++) {
            _Atomic uint64_t *count = &heap->world.teams[team].tally[i];
            ((uint64_t *)sum)[i] += atomic_load_explicit(count, memory_order_relaxed);
            atomic_store_explicit(count, 0, memory_order_relaxed);
        }
    }
}
