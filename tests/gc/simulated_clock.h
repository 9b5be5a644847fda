/* A clock that moves only as a scenario's mutators and its collector work, so that what the
 * collector does with time can be tested on a busy machine. */
#pragma once

#include "tests/gc/scenario.h"

#define US_NS UINT64_C(1000)
#define MS_NS UINT64_C(1000000)

/* Slower than a collector on a current machine, and as if one thread did all its work. */
#define SIMULATED_NS_PER_WORD 3

/* Call it before the heap is created. */
void simulate_clock(gc_config *config);
/* The thread has allocated this much since it last said so, and is at a safepoint. All threads
 * together allocate `simulated_bytes_per_ns` while they run. */
void simulate_allocation(gc_mutator *mutator, size_t bytes);
extern double simulated_bytes_per_ns;

/* Of the pauses so far. */
uint64_t longest_pause_ns(void);
uint64_t shortest_gap_ns(void);
double least_utilization(uint64_t window_ns);
