/* The inside of a counter_thread, for the files that fill it and add it up. */
#pragma once

#include "platforms/probes/counter_group.h"
#include "platforms/probes/counter_watch.h"

#include <pthread.h>

/* Where one event of the plan is counted: in one group for each kind of core that took it. */
typedef struct {
    size_t count;
    struct {
        const counter_group *group;
        size_t member;
    } places[COUNTER_MAX_KINDS];
    int error; /* of an encoding that could not be opened */
} counter_places;

typedef struct {
    uint64_t settled_ns[COUNTER_PHASES];
    uint64_t pending_ns[COUNTER_PHASES]; /* wall time on the CPU since the last settlement */
    uint64_t settled_cpu_ns, settled_wall_ns, last_wall_ns; /* readings of the two clocks */
} counter_cpu_time;

struct counter_thread {
    const counter_kernel *kernel;
    const counter_plan *plan;
    size_t mapped_bytes;
    pid_t tid;
    bool opened_itself;
    pthread_t opener;

    bool started, counting;
    counter_phase phase;
    counter_cpu_time cpu_time;

    counter_watch watch;
    bool wants_usage, usage_failed;
    counter_usage last_usage, usage[COUNTER_PHASES];

    counter_places events[COUNTER_MAX_EVENTS];
    size_t group_count;
    counter_group groups[];
};

counter_thread *counter_thread_open_on(const counter_kernel *kernel, const counter_plan *plan,
                                       pid_t tid);
