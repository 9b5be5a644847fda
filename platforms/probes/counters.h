/* Event counts and CPU time for each thread, split between mutator and collector.
 *
 * Only counters_write_json() may call malloc. A counter_thread is used by one thread at a time. */
#pragma once

#include "platforms/probes/counter_plan.h"

#include <stdio.h>
#include <sys/types.h>

typedef enum { COUNTER_MUTATOR, COUNTER_COLLECTOR } counter_phase;
enum { COUNTER_PHASES = 2 };

typedef struct counter_thread counter_thread;

/* Counts the calling thread (`tid` 0), or another thread of this process, which must stay alive
 * until it is stopped. Reading another thread goes through /proc and costs tens of microseconds, so
 * do it rarely. Pin the thread first. `plan` must outlive the result.
 *
 * An event that fails becomes null with a reason. The result is NULL only where no memory could be
 * mapped for it. */
counter_thread *counter_thread_open(const counter_plan *plan, pid_t tid);
void counter_thread_close(counter_thread *thread);

/* Starts from zero, in the given phase. */
void counter_thread_start(counter_thread *thread, counter_phase phase);
/* Usually makes no system call. Does nothing before the start, after the stop, or in that phase
 * already. */
void counter_thread_switch(counter_thread *thread, counter_phase phase);
void counter_thread_stop(counter_thread *thread);

/* Call this after counter_thread_stop. It works with an empty plan too. */
uint64_t counter_thread_cpu_ns(const counter_thread *thread, counter_phase phase);

typedef struct {
    bool known;
    uint64_t value;
} counter_value;

typedef struct {
    counter_value phases[COUNTER_PHASES];
    counter_value total;
    double share;       /* of the threads' time that was counted; the rest is scaled up */
    const char *reason; /* why a value is unknown; static text */
    int error;          /* the errno behind the reason, or 0 */
} counter_sum;

/* Sums one event over stopped threads. The sum is unknown if any thread's count is. */
counter_sum counters_sum(size_t event, counter_thread *const *threads, size_t count);

/* Writes "counters":{...},"counters_by_thread":[{...},...] with no braces around them. Each object
 * maps an event to its mutator, collector, total and share, and in "counters" to a reason for its
 * nulls. Without `split`, all is the mutator's and the collector's part is null. */
void counters_write_json(FILE *out, const counter_plan *plan, counter_thread *const *threads,
                         size_t count, bool split);
