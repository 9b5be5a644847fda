/* What metronome's fast paths need. */
#pragma once

#include "gc/mechanisms/size_classes.h"

typedef struct metronome_mutator {
    gc_cell_mutator cells;
    /* These change only in pauses. A reference is stale if the last sweep moved its object. */
    bool marking, may_meet_stale;
    size_t marked_bytes;
    size_t unpaced_bytes; /* granted since this thread last asked whether a quantum is due */
    size_t demand_bytes[GC_CLASS_COUNT]; /* granted since the last sweep began */
} metronome_mutator;

extern const gc_collector gc_metronome;

/* During marking, the barrier calls these before it overwrites references. */
void metronome_shade(gc_mutator *mutator, gc_ref ref);
void metronome_shade_all(gc_mutator *mutator, const gc_ref *slots, size_t count);
