/* A fixed schedule of iterations, for one mutator. */
#pragma once

#include "workloads/core/workload.h"

typedef struct arrivals {
    uint64_t start_ns;
    double first_ns, period_ns;
} arrivals;

/* The threads take turns, so that all arrivals together are evenly spaced. */
arrivals arrivals_new(const work *w, unsigned index, uint64_t start_ns);

static inline uint64_t arrivals_due_ns(const arrivals *schedule, uint64_t iteration) {
    return schedule->start_ns +
           (uint64_t)(schedule->first_ns + (double)iteration * schedule->period_ns);
}

/* Idles until then. The collector can stop the thread, and gets its turns. */
void arrivals_await(gc_mutator *mutator, uint64_t due_ns);
