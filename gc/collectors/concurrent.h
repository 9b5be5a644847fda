/* What the concurrent collector's barrier needs. */
#pragma once

#include "gc/mechanisms/size_classes.h"

typedef struct gc_snapshot_mutator {
    gc_cell_mutator cells;
    bool marking; /* changes only in pauses */
    size_t marked_bytes;
    uint64_t reported_bytes; /* the part of `granted_bytes` counted towards the next cycle */
} gc_snapshot_mutator;

extern const gc_collector gc_concurrent;

/* During marking, the barrier calls this before it overwrites a reference to the object. */
void gc_shade(gc_mutator *mutator, gc_object *object);
