/* The counters of the C workers, on the threads of another process. A collector's thread counts for
 * the collector, and every other thread for the mutator. One set is open at a time. */
#pragma once

#include "harness/runtimes/jvm/worker/tasks.h"
#include "platforms/probes/counter_plan.h"

/* `tasks` and `plan` must last. */
void task_counters_open(const counter_plan *plan, const GArray *tasks);
void task_counters_start(void);
/* `tasks_now` may have threads that were started since. */
void task_counters_stop(const GArray *tasks_now);

/* False if it is unknown for one of the threads. */
bool task_counters_cpu_ns(ThreadRole role, uint64_t *ns);
/* Adds `counters` and `counters_by_thread`. Without `split`, the collector's part is null. */
void task_counters_put(json_t *answer, bool split);
