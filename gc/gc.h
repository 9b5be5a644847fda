/* The one interface through which workloads use memory.
 *
 * It is compiled once for each family of fast paths: define GC_FAMILY as the quoted path of a
 * header in gc/families/. A family defines GC_FAMILY_COLLECTORS, GC_FAMILY_POLLS,
 * GC_NEEDS_RELEASE, gc_family_allocate, gc_family_barrier, gc_family_release and gc_family_count.
 *
 * gc_alloc, gc_poll, gc_collect and gc_block are safepoints: objects may move in them, so only
 * references held in handles survive. Nothing else here is a safepoint. */
#pragma once

#include "gc/mutator.h"

#include GC_FAMILY

#include <string.h>

/* Names the place in a program that allocates, for collectors that learn from it. */
typedef unsigned gc_site;

/* A root. Any attached thread may use it until its owner pops it or detaches. */
typedef struct gc_handle {
    gc_ref *slot;
} gc_handle;

GC_INLINE gc_handle gc_push(gc_mutator *mutator, gc_ref value) {
    if (GC_UNLIKELY(mutator->root_count == GC_MAX_ROOTS))
        gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "a thread ran out of root handles");
    gc_ref *slot = &mutator->roots[mutator->root_count++];
    *slot = value;
    return (gc_handle){slot};
}

/* Gives up the newest handle, and returns what it held. */
GC_INLINE gc_ref gc_pop(gc_mutator *mutator) {
    gc_ref *slot = &mutator->roots[--mutator->root_count];
    gc_ref value = *slot;
    *slot = GC_NULL; /* a conservative collector scans the whole array */
    return value;
}

GC_INLINE gc_ref gc_get(gc_handle handle) {
    return *handle.slot;
}

GC_INLINE void gc_set(gc_handle handle, gc_ref value) {
    *handle.slot = value;
}

GC_INLINE void gc_poll(gc_mutator *mutator) {
    if (GC_FAMILY_POLLS && GC_UNLIKELY(gc_limit(mutator) == 0))
        gc_poll_slow(mutator);
}

/* Above this many slots memset wins; below it, its call and size dispatch cost more than the
 * stores. */
#define GC_INLINE_SLOTS 64

GC_INLINE void gc_clear_slots(gc_ref *slots, size_t count) {
    if (__builtin_constant_p(count) || count > GC_INLINE_SLOTS) {
        memset(slots, 0, count * sizeof *slots);
        return;
    }
    if (count & 1)
        slots[count - 1] = GC_NULL;
    for (size_t pair = 0; pair < count / 2; pair++) {
        memset(slots + 2 * pair, 0, 2 * sizeof *slots);
        __asm__("" : "+r"(pair)); /* or the compiler turns the loop back into memset */
    }
}

/* Counting each object's bytes would slow malloc by several percent. So a loop over small objects
 * of one shape uses the two `uncounted` calls, and reports its total with gc_count. */
GC_INLINE void gc_count(gc_mutator *mutator, gc_event event, size_t slots, size_t bytes,
                        uint64_t objects) {
    gc_family_count(mutator, event, NULL, gc_shape_size(slots, bytes), objects);
}

GC_INLINE gc_ref gc_alloc_uncounted(gc_mutator *mutator, gc_site site, size_t slots, size_t bytes) {
    (void)site;
    gc_object *object = gc_family_allocate(mutator, gc_shape_size(slots, bytes), slots == 0);
    object->header = gc_header_make(slots, bytes);
    gc_clear_slots(object->slots, slots);
    return (gc_ref){object};
}

/* Slots start null; raw bytes start unspecified. Both counts are at most GC_MAX_LENGTH. Where
 * memory runs out, the listener's `fail` is called. */
GC_INLINE gc_ref gc_alloc(gc_mutator *mutator, gc_site site, size_t slots, size_t bytes) {
    gc_ref ref = gc_alloc_uncounted(mutator, site, slots, bytes);
    gc_family_count(mutator, GC_ALLOCATED, ref.object, gc_shape_size(slots, bytes), 1);
    return ref;
}

GC_INLINE void gc_release_uncounted(gc_ref ref) {
    gc_family_release(ref.object);
}

/* Announces that one object is dead. Only malloc listens: test GC_NEEDS_RELEASE before walking a
 * structure to release it, and the compiler removes the walk under a tracing collector. */
GC_INLINE void gc_release(gc_mutator *mutator, gc_ref ref) {
    gc_family_count(mutator, GC_RELEASED, ref.object, gc_header_size(ref.object->header), 1);
    gc_release_uncounted(ref);
}

GC_INLINE bool gc_is_null(gc_ref ref) {
    return ref.object == NULL;
}

GC_INLINE bool gc_same(gc_ref a, gc_ref b) {
    return a.object == b.object;
}

GC_INLINE size_t gc_slot_count(gc_ref ref) {
    return gc_header_slots(ref.object->header);
}

GC_INLINE size_t gc_byte_count(gc_ref ref) {
    return gc_header_bytes(ref.object->header);
}

GC_INLINE gc_ref gc_load(gc_ref from, size_t slot) {
    return from.object->slots[slot];
}

GC_INLINE void gc_store(gc_mutator *mutator, gc_ref into, size_t slot, gc_ref value) {
    into.object->slots[slot] = value;
    gc_family_barrier(mutator, into.object, slot, 1);
}

/* A store into an object allocated since this thread's last safepoint, which needs no barrier. */
GC_INLINE void gc_init(gc_ref into, size_t slot, gc_ref value) {
    into.object->slots[slot] = value;
}

/* The ranges may overlap. */
GC_INLINE void gc_copy_slots(gc_mutator *mutator, gc_ref into, size_t first, gc_ref from,
                             size_t from_first, size_t count) {
    memmove(into.object->slots + first, from.object->slots + from_first, count * sizeof(gc_ref));
    gc_family_barrier(mutator, into.object, first, count);
}

/* Raw data is addressed from the start of the object's body, where each slot takes one word. A
 * caller knows its object's shape, so this spares every access a look at the header. The padding
 * of the last word may be used. */
GC_INLINE uint64_t gc_load_word(gc_ref from, size_t word) {
    return ((const uint64_t *)from.object)[1 + word];
}

GC_INLINE void gc_store_word(gc_ref into, size_t word, uint64_t value) {
    ((uint64_t *)into.object)[1 + word] = value;
}

GC_INLINE void gc_load_bytes(gc_ref from, size_t offset, void *bytes, size_t count) {
    memcpy(bytes, (const char *)from.object->slots + offset, count);
}

GC_INLINE void gc_store_bytes(gc_ref into, size_t offset, const void *bytes, size_t count) {
    memcpy((char *)into.object->slots + offset, bytes, count);
}
