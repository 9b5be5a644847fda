/* What metronome's fast paths need. */
#pragma once

#include "gc/mechanisms/size_classes.h"

typedef struct metronome_mutator {
    gc_cell_mutator cells;
    /* These change only in pauses. No reference is stale unless the last sweep moved objects. */
    bool marking, may_meet_stale;
    size_t marked_bytes;
    size_t unpaced_bytes; /* granted since this thread last asked whether a quantum is due */
    size_t demand_bytes[GC_CLASS_COUNT]; /* granted since the last sweep began */
} metronome_mutator;

extern const gc_collector gc_metronome;

/* While marking: this reference is about to be overwritten. */
void metronome_shade(gc_mutator *mutator, gc_ref ref);
void metronome_shade_all(gc_mutator *mutator, const gc_ref *slots, size_t count);
