/* What the concurrent collector's barrier needs. */
#pragma once

#include "gc/mechanisms/size_classes.h"

typedef struct gc_snapshot_mutator {
    gc_cell_mutator cells;
    bool marking; /* changes only in pauses */
    size_t marked_bytes;
    uint64_t reported_bytes; /* the part of `granted_bytes` that the heap has heard of */
} gc_snapshot_mutator;

extern const gc_collector gc_concurrent;

/* While marking: a reference to this object is about to be overwritten. */
void gc_shade(gc_mutator *mutator, gc_object *object);
