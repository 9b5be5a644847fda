/* Copying an object, and leaving its new address in the old header. */
#pragma once

#include "gc/object.h"

#include <string.h>

/* A hole is free memory that one thread copies objects into. */
typedef struct gc_hole {
    char *cursor, *limit;
    size_t next_line; /* in a line space: where to look for the same block's next hole */
} gc_hole;

GC_INLINE bool gc_hole_fits(const gc_hole *hole, size_t size) {
    return (uintptr_t)hole->cursor + size <= (uintptr_t)hole->limit;
}

/* Most objects are a few words, for which two overlapping moves beat a call. */
GC_INLINE void gc_copy_body(gc_object *into, const gc_object *from, size_t size) {
    char *to = (char *)into->slots;
    const char *source = (const char *)from->slots;
    size_t bytes = size - GC_WORD_BYTES;
    if (bytes >= 16 && bytes <= 32) {
        memcpy(to, source, 16);
        memcpy(to + bytes - 16, source + bytes - 16, 16);
    } else if (bytes > 32 && bytes <= 64) {
        memcpy(to, source, 32);
        memcpy(to + bytes - 32, source + bytes - 32, 32);
    } else if (bytes > 64 && bytes <= 128) {
        memcpy(to, source, 64);
        memcpy(to + bytes - 64, source + bytes - 64, 64);
    } else {
        memcpy(to, source, bytes);
    }
}

GC_INLINE uint64_t gc_forwarding_header(const gc_object *copy) {
    return (uintptr_t)copy | GC_HEADER_FORWARDED;
}

GC_INLINE gc_object *gc_forwardee(uint64_t header) {
    return (gc_object *)(header & ~GC_HEADER_FORWARDED);
}

/* Copies and forwards an object, and returns its size. It is not safe if threads race. */
GC_INLINE size_t gc_move(gc_object *object, void *place) {
    gc_object *copy = place;
    size_t size = gc_header_size(object->header);
    copy->header = object->header;
    gc_copy_body(copy, object, size);
    object->header = gc_forwarding_header(copy);
    return size;
}

/* Returns the object's copy, or null if it has not been copied. */
GC_INLINE gc_object *gc_copy_of(const gc_object *object) {
    return object->header & GC_HEADER_FORWARDED ? gc_forwardee(object->header) : NULL;
}

/* This read barrier follows a forwarding pointer. One step is always enough. */
GC_INLINE gc_ref gc_current(gc_ref ref) {
    if (ref.object && GC_UNLIKELY(ref.object->header & GC_HEADER_FORWARDED)) {
        __asm__ volatile(""); /* with a conditional move, each use would wait for the header */
        return (gc_ref){gc_forwardee(ref.object->header)};
    }
    return ref;
}

/* Of the threads that reach one object at once, the first to forward it copies it; the others get
 * its new header. The ordering is for collectors that look up the copy's block: the end of the task
 * publishes the copy itself. */
GC_INLINE bool gc_forward(gc_object *object, uint64_t *header, gc_object *copy, bool shared) {
    if (shared)
        return __atomic_compare_exchange_n(&object->header, header, gc_forwarding_header(copy),
                                           false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    object->header = gc_forwarding_header(copy);
    return true;
}
