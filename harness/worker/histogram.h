/* A log-linear histogram of times: 128 buckets for each doubling, so under 1% of error. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HISTOGRAM_PRECISION_BITS 7
#define HISTOGRAM_BUCKETS ((size_t)(64 - HISTOGRAM_PRECISION_BITS + 1) << HISTOGRAM_PRECISION_BITS)

typedef struct histogram {
    uint64_t max_ns;
    uint64_t counts[HISTOGRAM_BUCKETS];
} histogram;

static inline size_t histogram_bucket(uint64_t ns) {
    uint64_t at_least_linear = ns | UINT64_C(1) << HISTOGRAM_PRECISION_BITS;
    size_t shift = (size_t)(63 - HISTOGRAM_PRECISION_BITS - __builtin_clzll(at_least_linear));
    return (shift << HISTOGRAM_PRECISION_BITS) + (ns >> shift);
}

/* The least time that falls into the bucket. */
static inline uint64_t histogram_low_ns(size_t bucket) {
    size_t doublings = bucket >> HISTOGRAM_PRECISION_BITS;
    size_t shift = doublings ? doublings - 1 : 0;
    return (uint64_t)(bucket - (shift << HISTOGRAM_PRECISION_BITS)) << shift;
}

/* Takes the page faults of the usual times now, so that they are not counted as the trial's. */
static inline void histogram_touch(histogram *empty) {
    const uint64_t least_ns = 1000, most_ns = 100000000;
    for (size_t bucket = histogram_bucket(least_ns); bucket <= histogram_bucket(most_ns); bucket++)
        ((volatile uint64_t *)empty->counts)[bucket] = 0;
}

static inline void histogram_add(histogram *into, uint64_t ns) {
    into->counts[histogram_bucket(ns)]++;
    if (ns > into->max_ns)
        into->max_ns = ns;
}
