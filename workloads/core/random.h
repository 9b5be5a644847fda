/* Random numbers that cost one multiplication, and that any language can reproduce. */
#pragma once

#include <stdint.h>

/* The finaliser of SplitMix64. */
static inline uint64_t random_scramble(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t random_stream(uint64_t seed, unsigned index) {
    return random_scramble(random_scramble(seed) + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* Knuth's MMIX generator. Only the high bits are good. */
static inline uint64_t random_next(uint64_t *state) {
    return *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
}

/* `bound` is at most 2^32. */
static inline uint64_t random_below(uint64_t *state, uint64_t bound) {
    return (random_next(state) >> 32) * bound >> 32;
}

/* Adds a value to a checksum. The order matters. */
static inline uint64_t checksum_add(uint64_t checksum, uint64_t value) {
    return ((checksum << 5 | checksum >> 59) ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}
