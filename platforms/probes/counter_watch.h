/* Tells a thread, without a system call, that it has had no page fault and no context switch since
 * it last asked the kernel.
 *
 * A perf event writes a record for each into a ring that nobody reads: only its head is looked at.
 * That makes faults and switches dearer, so the event is on only while they are rare beside the
 * changes of phase. Where it can't be opened, the answer is always "ask the kernel". */
#pragma once

#include "platforms/probes/counter_kernel.h"

typedef struct {
    const counter_kernel *kernel;
    int descriptor;
    counter_page *ring; /* NULL where there is no event */
    bool on;
    uint64_t head;
    uint64_t changes, disturbances; /* since the last decision */
} counter_watch;

/* Opens a watch on the calling thread. */
void counter_watch_open(counter_watch *watch, const counter_kernel *kernel);
void counter_watch_close(counter_watch *watch);

/* Returns whether the thread has had no page fault or context switch since the last call. */
bool counter_watch_was_quiet(counter_watch *watch);

/* Notes one change of phase, and the faults and switches that were found at it. */
void counter_watch_adapt(counter_watch *watch, uint64_t disturbances);
