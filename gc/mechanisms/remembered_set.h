/* How a minor collection finds the old slots that hold young objects. Each kind has its own barrier
 * and its own records, which it turns into ranges of slots when a collection begins.
 *
 * The plain kind, which is here, logs those ranges as they are stored to, in each thread's own log.
 */
#pragma once

#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/copy.h"

/* Every young object lies in this range, which is empty while no slot needs to be remembered.
 * Relaxed order is enough: a thread widens it before it lets any other see the new object. */
typedef struct gc_young_range {
    uintptr_t start;
    _Atomic size_t bytes;
} gc_young_range;

typedef struct gc_remembering_mutator {
    gc_mutator base;
    /* The inline fast paths use these fields. */
    size_t large_bytes;     /* anything larger takes the slow path */
    uintptr_t biased_cards; /* add slot address / GC_CARD_BYTES to get the slot's card */
    const gc_young_range *young;
    uint64_t tenured_sites;
    gc_hole tenured[2]; /* bump buffers in the old space: the second is for leaves */

    gc_buffer remembered; /* of gc_slot_range */
    gc_buffer records;    /* used by the kinds other than the slot log */
    size_t entry_count;
    size_t traced_entries, traced_slots; /* in this collection */
} gc_remembering_mutator;

typedef struct gc_remset {
    const struct gc_remset_kind *kind;
    gc_heap *heap;
    const gc_block_space *old;
    uint64_t *starts; /* if the kind needs it: start bits of old objects that have slots */
    uint8_t *cards;
} gc_remset;

/* Each hook is called for every mutator, perhaps in parallel. All but `readmit` may be null. */
typedef struct gc_remset_kind {
    /* Before the trace, this fills the owner's `remembered` and returns its number of records. */
    size_t (*gather)(const gc_remset *set, gc_remembering_mutator *owner);
    /* `settle` runs after the trace. */
    void (*settle)(gc_remembering_mutator *owner);
    void (*destroy)(gc_remembering_mutator *owner);
    /* After `settle`, this remembers again each old slot whose target stayed young. */
    void (*readmit)(const gc_remset *set, gc_remembering_mutator *owner, gc_ref *slot);
} gc_remset_kind;

extern const gc_remset_kind gc_slot_log;

GC_INLINE bool gc_may_be_young(const gc_mutator *mutator, gc_ref ref) {
    const gc_young_range *young = ((const gc_remembering_mutator *)mutator)->young;
    return (uintptr_t)ref.object - young->start <
           atomic_load_explicit(&young->bytes, memory_order_relaxed);
}

/* The barrier calls this after a store to these slots of an old object. */
void gc_remember(gc_mutator *mutator, gc_ref *slots, size_t count);
/* A gc_root_source: moves the mutator's remembered slots to the tracing thread's stack. */
void gc_trace_remembered(gc_mutator *self, gc_mutator *mutator);

/* The rest is for the implementations of gc_remset_kind. */

/* Stores without allocation would grow a set for ever, so at this size it requests a collection. */
#define GC_REMSET_FULL_BYTES GC_MIB
void gc_request_minor(gc_mutator *mutator);

GC_INLINE void gc_remembered_add(gc_remembering_mutator *owner, gc_ref *first, gc_ref *end) {
    if (first < end)
        *(gc_slot_range *)gc_buffer_push(owner->base.heap, &owner->remembered,
                                         sizeof(gc_slot_range)) = (gc_slot_range){first, end};
}

GC_INLINE bool gc_is_young(gc_ref ref) {
    return ref.object && !(gc_header_of(ref.object) & GC_HEADER_OLD);
}

GC_INLINE gc_ref *gc_first_young(gc_ref *slots, const gc_ref *end) {
    while (slots < end && !gc_is_young(*slots))
        slots++;
    return slots;
}

/* Returns the object that starts at this bit of `starts`. */
GC_INLINE gc_object *gc_remset_object_at(const gc_remset *set, size_t bit) {
    return (gc_object *)(set->old->base + bit * GC_WORD_BYTES);
}
