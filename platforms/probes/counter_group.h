/* Perf events of one thread that the kernel puts on a PMU together, and that are read together. */
#pragma once

#include "platforms/probes/counter_kernel.h"
#include "platforms/probes/counters.h"

/* Current PMUs have eight general counters and up to three fixed ones that we use. */
enum { COUNTER_GROUP_MAX = 12 };

typedef struct {
    uint64_t enabled_ns; /* time that the thread was on a CPU */
    uint64_t running_ns; /* the part of that with the group on its PMU */
    uint64_t counts[COUNTER_GROUP_MAX];
} counter_reading;

typedef struct {
    const counter_kernel *kernel;
    pid_t tid;
    unsigned kind;
    uint32_t type; /* the leader's */
    size_t size;
    int descriptors[COUNTER_GROUP_MAX];
    counter_page *pages[COUNTER_GROUP_MAX];
    bool leader_runs; /* it got on the PMU when it was alone */
    bool direct;      /* rdpmc is allowed, and was seen to agree with read() */
    bool failed;
    counter_reading last, phases[COUNTER_PHASES];
} counter_group;

/* Opens a disabled group of one event. Returns 0 or an errno. */
int counter_group_open(counter_group *group, const counter_kernel *kernel, pid_t tid,
                       const counter_encoding *leader);
/* Returns false if the event needs another group. The thread's other groups must be disabled. */
bool counter_group_add(counter_group *group, const counter_encoding *member);
void counter_group_enable(counter_group *group);
void counter_group_close(counter_group *group);

/* `own` says that the caller is the thread being counted. */
void counter_group_restart(counter_group *group, bool own);
/* Adds everything counted since the last call to the totals of `phase`. */
void counter_group_charge(counter_group *group, counter_phase phase, bool own);
