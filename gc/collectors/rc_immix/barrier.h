/* What the fast paths of rc-immix need.
 *
 * A slot has GC_SLOT_TAG while its value is included in that object's count. A store removes the
 * tag, and logs the slot if it had one. So the barrier reads nothing but the slot itself, and young
 * objects, whose slots have no tags, log nothing. */
#pragma once

#include "gc/mutator.h"

typedef struct rc_entry {
    gc_ref *slot;
    gc_object *counted; /* what the slot held at the last pause, with its tag */
} rc_entry;

typedef struct rc_logging_mutator {
    gc_mutator base;
    rc_entry *log_cursor, *log_limit;
} rc_logging_mutator;

extern const gc_collector gc_rc_immix;

GC_INLINE bool rc_is_counted(const gc_object *word) {
    return (uintptr_t)word & GC_SLOT_TAG;
}

GC_INLINE gc_object *rc_counted(const gc_object *object) {
    return (gc_object *)((uintptr_t)object | GC_SLOT_TAG);
}

/* Makes room in the log, and asks for a pause if it has become long. */
void rc_extend_log(gc_mutator *mutator);

GC_INLINE void rc_log(gc_mutator *mutator, gc_ref *slot, gc_object *counted) {
    rc_logging_mutator *self = (rc_logging_mutator *)mutator;
    rc_entry *entry = self->log_cursor++;
    *entry = (rc_entry){slot, counted};
    if (GC_UNLIKELY(entry + 1 == self->log_limit))
        rc_extend_log(mutator);
}
