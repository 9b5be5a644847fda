#include "harness/run/bisection.h"

#include <math.h>

/* The largest size up to `size` that failed, or 0. */
static uint64_t failed_up_to(const GArray *probes, uint64_t size) {
    uint64_t largest = 0;
    for (guint i = 0; i < probes->len; i++) {
        Probe probe = g_array_index(probes, Probe, i);
        if (!probe.worked && probe.size <= size)
            largest = MAX(largest, probe.size);
    }
    return largest;
}

uint64_t bisection_best(const GArray *probes) {
    uint64_t best = 0;
    for (guint i = 0; i < probes->len; i++) {
        uint64_t size = g_array_index(probes, Probe, i).size;
        if ((!best || size < best) && failed_up_to(probes, size) != size)
            best = size;
    }
    return best;
}

uint64_t bisection_failed_below(const GArray *probes) {
    uint64_t best = bisection_best(probes);
    return failed_up_to(probes, best ? best : UINT64_MAX);
}

/* Keeps eight significant bits, which is within 0.8% and gives sizes that can be typed. */
static uint64_t tidy(double size) {
    uint64_t whole = (uint64_t)size, unit = 1;
    while (whole / unit >= 256)
        unit *= 2;
    return MAX(whole / unit * unit, BISECTION_LEAST);
}

uint64_t bisection_next(const GArray *probes, uint64_t start, uint64_t limit) {
    uint64_t works = bisection_best(probes), fails = bisection_failed_below(probes);
    if (!works && !fails)
        return start;
    if (!works)
        return fails < limit ? MIN(2 * fails, limit) : 0;
    if (works <= BISECTION_LEAST)
        return 0;
    if (!fails)
        return tidy((double)works / 2);
    if ((double)works > (double)fails * (1 + BISECTION_PRECISION))
        return tidy(sqrt((double)works * (double)fails));

    uint64_t well_below = tidy(0.9 * (double)works);
    double tried = (double)failed_up_to(probes, MAX(well_below, (uint64_t)(0.95 * (double)works)));
    return tried >= 0.8 * (double)works ? 0 : well_below;
}
