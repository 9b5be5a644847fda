#include "harness/worker/arrivals.h"

#include "platforms/probes/clock.h"

/* A sleep may end late by the timer's slack, of 50 us, and by the time that the CPU takes to wake.
 * That would count as latency, so the last of a wait is spent spinning. */
#define SPIN_NS UINT64_C(300000)
/* A collector that goes by the clock is looked after this often. */
#define LONGEST_NAP_NS UINT64_C(250000)

arrivals arrivals_new(const work *w, unsigned index, uint64_t start_ns) {
    double period_ns = (double)NS_PER_S / (double)w->rate * (w->weak ? 1 : w->threads);
    return (arrivals){start_ns, period_ns * index / w->threads, period_ns};
}

void arrivals_await(gc_mutator *mutator, uint64_t due_ns) {
    for (uint64_t now_ns; (now_ns = clock_now_ns()) < due_ns; gc_idle(mutator)) {
        if (due_ns - now_ns <= SPIN_NS)
            continue;
        struct timespec nap = {.tv_nsec = (long)gc_min(due_ns - now_ns - SPIN_NS, LONGEST_NAP_NS)};
        gc_block(mutator);
        nanosleep(&nap, NULL);
        gc_unblock(mutator);
    }
}
