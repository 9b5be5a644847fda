/* The layout of an object, which every collector and allocator shares:
 * one header word, then reference slots, then raw bytes padded to a whole word. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GC_KIB ((size_t)1024)
#define GC_MIB (1024 * GC_KIB)

#define GC_INLINE static inline __attribute__((always_inline))
#define GC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A reference is a struct, so that the compiler catches a raw pointer used as one. */
typedef struct gc_ref {
    struct gc_object *object;
} gc_ref;

typedef struct gc_object {
    uint64_t header;
    gc_ref slots[];
} gc_object;

#define GC_NULL ((gc_ref){NULL})
#define GC_WORD_BYTES ((size_t)8)

/* A collector may keep a flag in this bit of a slot, if its family's loads remove it. */
#define GC_SLOT_TAG ((uintptr_t)1)

GC_INLINE gc_object *gc_untagged(const gc_object *word) {
    return (gc_object *)((uintptr_t)word & ~GC_SLOT_TAG);
}

/* Header, from the low end: 8 flag bits, 28 bits of slot count, 28 bits of byte count.
 * While a copying collector runs, a header may instead be the copy's address | FORWARDED. */
#define GC_HEADER_FORWARDED UINT64_C(1)
#define GC_HEADER_OLD UINT64_C(2)
/* The other six flag bits are each collector's own. */
#define GC_HEADER_FLAGS UINT64_C(0xff)
#define GC_SLOTS_SHIFT 8
#define GC_BYTES_SHIFT 36
/* The most slots, and the most raw bytes, that one object can have. */
#define GC_MAX_LENGTH ((((size_t)1) << 28) - 1)

GC_INLINE uint64_t gc_header_make(size_t slots, size_t bytes) {
    return (uint64_t)slots << GC_SLOTS_SHIFT | (uint64_t)bytes << GC_BYTES_SHIFT;
}

/* The load is relaxed, since outside pauses another thread's barrier may be changing a flag. */
GC_INLINE uint64_t gc_header_of(const gc_object *object) {
    return __atomic_load_n(&object->header, __ATOMIC_RELAXED);
}

GC_INLINE gc_object *gc_stamp(gc_object *object, size_t slots, size_t bytes) {
    object->header = gc_header_make(slots, bytes);
    return object;
}

GC_INLINE size_t gc_header_slots(uint64_t header) {
    return (header >> GC_SLOTS_SHIFT) & GC_MAX_LENGTH;
}

GC_INLINE size_t gc_header_bytes(uint64_t header) {
    return header >> GC_BYTES_SHIFT;
}

/* `unit` is a power of two. */
GC_INLINE size_t gc_round_up(size_t value, size_t unit) {
    return (value + unit - 1) & ~(unit - 1);
}

GC_INLINE size_t gc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

GC_INLINE size_t gc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Returns an object's logical size, which is the same under every collector. */
GC_INLINE size_t gc_shape_size(size_t slots, size_t bytes) {
    return GC_WORD_BYTES * (1 + slots) + gc_round_up(bytes, GC_WORD_BYTES);
}

GC_INLINE size_t gc_header_size(uint64_t header) {
    return gc_shape_size(gc_header_slots(header), gc_header_bytes(header));
}
