/* The one interface through which workloads use memory.
 *
 * It is compiled once for each family of fast paths: define GC_FAMILY as the quoted path of a
 * header in gc/families/. A family defines GC_FAMILY_COLLECTORS, GC_FAMILY_POLLS,
 * GC_NEEDS_RELEASE, GC_HAS_SCOPES, and gc_family_allocate, _load, _store, _init, _copy, _release
 * and _count. It may set GC_HAS_FORWARDING, GC_HAS_ARRAYLETS and GC_TAGGED_ABOVE_BYTES.
 *
 * gc_alloc, gc_poll, gc_idle, gc_collect and gc_block are safepoints: objects may move in them, so
 * only references held in handles survive. Nothing else here is a safepoint.
 *
 * Threads may share objects as C11 lets them share memory. The program must order, with a lock or
 * a release and an acquire, any two accesses to one slot, word or handle of which one is a store.
 * It must likewise order the making of an object before another thread's first use of it. Barriers
 * and collections add no race to such a program, and none of these functions is a fence. A thread
 * that may have to wait for a lock does so between gc_block and gc_unblock.
 *
 * A program that races is promised nothing, unlike in Java. On Arm a thread may see a reference
 * before the object's header, and a barrier may miss one of two stores, so the heap may break. */
#pragma once

#include "gc/mechanisms/arraylets.h"
#include "gc/mechanisms/scopes.h"
#include "gc/mutator.h"

#include GC_FAMILY

#include <string.h>

/* A family sets this if a handle may hold the old address of an object that has moved. */
#ifndef GC_HAS_FORWARDING
#define GC_HAS_FORWARDING 0
#endif
#ifndef GC_HAS_ARRAYLETS
#define GC_HAS_ARRAYLETS 0
#endif
/* The slots of an object above this size start with GC_SLOT_TAG. */
#ifndef GC_TAGGED_ABOVE_BYTES
#define GC_TAGGED_ABOVE_BYTES SIZE_MAX
#endif

GC_INLINE gc_ref gc_get(gc_handle handle) {
    return GC_HAS_FORWARDING ? gc_current(*handle.slot) : *handle.slot;
}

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
    gc_ref value = gc_get((gc_handle){slot});
    *slot = GC_NULL; /* a conservative collector scans the whole array */
    return value;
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
    if (GC_HAS_ARRAYLETS && GC_UNLIKELY(gc_is_split(gc_shape_size(slots, bytes))))
        return gc_allocate_split(mutator, slots, bytes);
    if (GC_TAGGED_ABOVE_BYTES < SIZE_MAX &&
        GC_UNLIKELY(gc_shape_size(slots, bytes) > GC_TAGGED_ABOVE_BYTES))
        return gc_allocate_tagged(mutator, slots, bytes);
    gc_object *object = gc_family_allocate(mutator, site, slots, bytes);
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

/* Where the program frees explicitly, a finalizer is a destructor, and needs only this flag. */
#define GC_HEADER_DESTRUCTOR UINT64_C(4)
#define GC_HAS_DESTRUCTORS (GC_NEEDS_RELEASE || GC_HAS_SCOPES)

/* Registers the object for this thread's finalizer. Call it at most once for an object. */
GC_INLINE void gc_add_finalizer(gc_mutator *mutator, gc_ref ref) {
    if (GC_HAS_DESTRUCTORS)
        ref.object->header |= GC_HEADER_DESTRUCTOR;
    else
        gc_make_finalizable(mutator, ref);
}

/* Call this before releasing an object, and for each object that is still alive at exit. */
GC_INLINE void gc_run_destructor(gc_mutator *mutator, gc_ref ref) {
    if (GC_HAS_DESTRUCTORS && (ref.object->header & GC_HEADER_DESTRUCTOR))
        mutator->finalizer(mutator->finalizer_data, ref);
}

GC_INLINE bool gc_is_null(gc_ref ref) {
    return ref.object == NULL;
}

GC_INLINE bool gc_same(gc_ref a, gc_ref b) {
    return a.object == b.object;
}

GC_INLINE size_t gc_slot_count(gc_ref ref) {
    return gc_header_slots(gc_header_of(ref.object));
}

GC_INLINE size_t gc_byte_count(gc_ref ref) {
    return gc_header_bytes(gc_header_of(ref.object));
}

GC_INLINE void *gc_word_at(gc_ref ref, size_t word) {
    return GC_HAS_ARRAYLETS ? gc_arraylet_word(ref.object, word) : ref.object->slots + word;
}

GC_INLINE gc_ref gc_load(gc_ref from, size_t slot) {
    return gc_family_load(gc_word_at(from, slot));
}

GC_INLINE void gc_store(gc_mutator *mutator, gc_ref into, size_t slot, gc_ref value) {
    gc_family_store(mutator, into.object, slot, value);
}

/* Stores into an object allocated since this thread's last safepoint. Most barriers skip it. */
GC_INLINE void gc_init(gc_mutator *mutator, gc_ref into, size_t slot, gc_ref value) {
    gc_family_init(mutator, into.object, slot, value);
}

/* The source and destination ranges may overlap. */
GC_INLINE void gc_copy_slots(gc_mutator *mutator, gc_ref into, size_t first, gc_ref from,
                             size_t from_first, size_t count) {
    if (!GC_HAS_ARRAYLETS || gc_max(first, from_first) + count <= GC_PIECE_WORDS) {
        gc_family_copy(mutator, into.object, first, from.object->slots + from_first, count);
        return;
    }
    for (size_t done = 0; done < count; done++) {
        size_t i = first > from_first ? count - 1 - done : done;
        gc_store(mutator, into, first + i, gc_load(from, from_first + i));
    }
}

/* Scopes. Objects are allocated in the thread's current one, and all die when it is closed. An
 * object may refer only to its own scope and those around it. A scope is named by any object in
 * it, and the outermost, which is never closed, by null. Without GC_HAS_SCOPES these do nothing. */

/* Opens a scope inside another, and makes it current. */
GC_INLINE void gc_open_scope(gc_mutator *mutator, gc_ref within) {
    if (GC_HAS_SCOPES)
        gc_scope_open(mutator, within.object);
}

GC_INLINE void gc_enter_scope(gc_mutator *mutator, gc_ref member) {
    if (GC_HAS_SCOPES)
        gc_scope_enter(mutator, member.object);
}

/* Any thread may close a scope, once the scopes inside it are closed. */
GC_INLINE void gc_close_scope(gc_mutator *mutator, gc_ref member) {
    if (GC_HAS_SCOPES)
        gc_scope_close(mutator, member.object);
}

/* These two are the only way to access a slot that owns its value. With scopes, such a slot holds
 * the value's scope, which may be an inner one, and the scope holds the value. */
GC_INLINE void gc_store_owned(gc_mutator *mutator, gc_ref into, size_t slot, gc_ref value) {
    if (GC_HAS_SCOPES)
        into.object->slots[slot] = gc_scope_with_portal(mutator, value);
    else
        gc_store(mutator, into, slot, value);
}

GC_INLINE gc_ref gc_load_owned(gc_ref from, size_t slot) {
    return GC_HAS_SCOPES ? gc_scope_portal(from.object->slots[slot]) : gc_load(from, slot);
}

/* Raw data is addressed from the start of the object's body, where each slot takes one word. A
 * caller knows its object's shape, so this spares every access a look at the header. The padding
 * of the last word may be used. */
GC_INLINE uint64_t gc_load_word(gc_ref from, size_t word) {
    return *(const uint64_t *)gc_word_at(from, word);
}

GC_INLINE void gc_store_word(gc_ref into, size_t word, uint64_t value) {
    *(uint64_t *)gc_word_at(into, word) = value;
}

GC_INLINE void gc_load_bytes(gc_ref from, size_t offset, void *bytes, size_t count) {
    if (GC_HAS_ARRAYLETS)
        gc_arraylet_read(from.object, offset, bytes, count);
    else
        memcpy(bytes, (const char *)from.object->slots + offset, count);
}

GC_INLINE void gc_store_bytes(gc_ref into, size_t offset, const void *bytes, size_t count) {
    if (GC_HAS_ARRAYLETS)
        gc_arraylet_write(into.object, offset, bytes, count);
    else
        memcpy((char *)into.object->slots + offset, bytes, count);
}
