/* Scheduling noise: the gaps that a thread sees while it does nothing but read the clock. No pause
 * or latency below them can be told from the machine's own. */
#pragma once

#include "platforms/error.h"

#include <stdbool.h>
#include <stdint.h>

/* This threshold is far above the cost of a clock read, and below any interruption that matters. */
enum { NOISE_GAP_NS = 10 * 1000 };

typedef struct {
    uint64_t duration_ns;
    uint64_t gaps; /* longer than NOISE_GAP_NS */
    uint64_t lost_ns;
    uint64_t longest_gap_ns; /* between any two readings */
} noise;

/* Measures the noise on a new thread that is pinned to `cpu`. */
bool noise_measure(unsigned cpu, uint64_t duration_ns, noise *measured, GError **error);

/* Runs the measuring loop on the calling thread. */
noise noise_watch_clock(uint64_t (*now_ns)(void), uint64_t duration_ns);

static inline double noise_lost_share(const noise *measured) {
    return (double)measured->lost_ns / (double)measured->duration_ns;
}
