/* Copying an object, and leaving its new address in the old header. */
#pragma once

#include "gc/object.h"

#include <string.h>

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
