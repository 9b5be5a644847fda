/* Chooses the sizes to try in a search for the smallest that works: of a heap, in bytes, or of the
 * time between arrivals, in picoseconds.
 *
 * Working is not monotone in the size: fragmentation and thread timing let a heap fail where a
 * smaller one worked. So a size works only while no trial at it has failed, the answer is the
 * smallest that works, and a size a tenth below it is tried before the search ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define BISECTION_PRECISION 0.02
#define BISECTION_LEAST 1024

typedef struct {
    uint64_t size;
    bool worked;
} Probe;

/* The smallest size that works among `probes`, an array of Probe; or 0. */
uint64_t bisection_best(const GArray *probes);
/* The largest size below that one that failed; or 0. */
uint64_t bisection_failed_below(const GArray *probes);

/* The next size to try, or 0 when the search is over. Until one works, sizes double from
 * `start` to `limit`. */
uint64_t bisection_next(const GArray *probes, uint64_t start, uint64_t limit);
