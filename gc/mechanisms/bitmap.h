/* Side mark bits: one for each word of a space. */
#pragma once

#include "gc/heap.h"

#define GC_BITS_PER_WORD ((size_t)64)
/* The bytes of a space that one word of its bitmap covers. */
#define GC_BITMAP_SPAN_BYTES (GC_BITS_PER_WORD * GC_WORD_BYTES)

/* Clears the marks in parallel. The world must be stopped. */
void gc_clear_marks(gc_mutator *self, void *marks, size_t bytes);

GC_INLINE bool gc_bitmap_test(const uint64_t *bitmap, size_t bit) {
    return bitmap[bit / GC_BITS_PER_WORD] >> bit % GC_BITS_PER_WORD & 1;
}

/* Returns the bits of [bit, end) in their word, which must be a single one. */
GC_INLINE uint64_t gc_bitmap_mask(size_t bit, size_t end) {
    return ~UINT64_C(0) >> (GC_BITS_PER_WORD - (end - bit)) << bit % GC_BITS_PER_WORD;
}

/* Sets the bits of `mask`, and tells whether all were clear. Relaxed: marking threads only agree
 * on who scans an object, and the end of the task publishes the bits. */
GC_INLINE bool gc_bitmap_claim(uint64_t *word, uint64_t mask, bool shared) {
    uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);
    if (old & mask)
        return false;
    if (shared)
        return !(__atomic_fetch_or(word, mask, __ATOMIC_RELAXED) & mask);
    *word = old | mask;
    return true;
}

/* Returns true only to the first caller that sets the bit. */
GC_INLINE bool gc_bitmap_mark(uint64_t *bitmap, size_t bit, bool shared) {
    return gc_bitmap_claim(&bitmap[bit / GC_BITS_PER_WORD], UINT64_C(1) << bit % GC_BITS_PER_WORD,
                           shared);
}

/* The first bit in [from, end) that differs from those of `skipped`, or `end`. */
GC_INLINE size_t gc_bitmap_skip(const uint64_t *bitmap, size_t from, size_t end, uint64_t skipped) {
    while (from < end) {
        uint64_t word = __atomic_load_n(&bitmap[from / GC_BITS_PER_WORD], __ATOMIC_RELAXED);
        uint64_t rest = (word ^ skipped) >> from % GC_BITS_PER_WORD;
        if (rest)
            return gc_min(from + (size_t)__builtin_ctzll(rest), end);
        from = gc_round_up(from + 1, GC_BITS_PER_WORD);
    }
    return end;
}

/* The first set bit in [from, end), or `end`. */
GC_INLINE size_t gc_bitmap_next(const uint64_t *bitmap, size_t from, size_t end) {
    return gc_bitmap_skip(bitmap, from, end, 0);
}

GC_INLINE size_t gc_bitmap_next_clear(const uint64_t *bitmap, size_t from, size_t end) {
    return gc_bitmap_skip(bitmap, from, end, ~UINT64_C(0));
}

/* Without a target flag, which would rule out older CPUs, __builtin_popcount is a library call. */
GC_INLINE size_t gc_bit_count(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return bits * UINT64_C(0x0101010101010101) >> 56;
}

/* The last set bit in [floor, end), or `end`. */
GC_INLINE size_t gc_bitmap_previous(const uint64_t *bitmap, size_t floor, size_t end) {
    for (size_t above = end; above > floor;) {
        size_t last = above - 1;
        uint64_t rest = bitmap[last / GC_BITS_PER_WORD] << (63 - last % GC_BITS_PER_WORD);
        if (rest) {
            size_t bit = last - (size_t)__builtin_clzll(rest);
            return bit >= floor ? bit : end;
        }
        above = last - last % GC_BITS_PER_WORD;
    }
    return end;
}

/* Sets the bits of [bit, end), and tells whether the first was clear. Only the first claim can
 * fail: whoever wins it has the rest to itself. */
GC_INLINE bool gc_bitmap_mark_extent(uint64_t *bitmap, size_t bit, size_t end, bool shared) {
    do {
        size_t next = gc_min(end, gc_round_up(bit + 1, GC_BITS_PER_WORD));
        if (!gc_bitmap_claim(&bitmap[bit / GC_BITS_PER_WORD], gc_bitmap_mask(bit, next), shared))
            return false;
        bit = next;
    } while (bit < end);
    return true;
}
