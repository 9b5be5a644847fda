/* The old slots that may hold young objects. Each thread logs its own, so no lock is needed. */
#pragma once

#include "gc/mutator.h"

typedef struct gc_remembering_mutator {
    gc_mutator base;
    gc_buffer remembered; /* of gc_slot_range */
    bool dormant;         /* no minor collection will come before the next major one */
} gc_remembering_mutator;

/* After a store to these slots of an old object. */
void gc_remember(gc_mutator *mutator, gc_ref *slots, size_t count);
/* A gc_root_source: moves the owner's remembered slots to the tracing thread's stack. */
void gc_trace_remembered(gc_mutator *self, gc_mutator *owner);
