/* All that the counters ask of the kernel and the CPU, so that tests can stand in for a PMU. */
#pragma once

#include "platforms/probes/counter_plan.h"

#include <linux/perf_event.h>
#include <sys/types.h>

typedef struct perf_event_mmap_page counter_page;

typedef struct {
    uint64_t fields[COUNTER_USAGE_FIELDS];
} counter_usage;

/* A `tid` of 0 is the calling thread. */
typedef struct {
    /* Returns a descriptor, or minus the errno. `leader` is -1 for a new group. */
    int (*open)(struct perf_event_attr *attributes, pid_t tid, int leader);
    int (*close)(int descriptor);
    bool (*enable)(int leader, bool on);
    ssize_t (*read)(int leader, void *buffer, size_t size);

    counter_page *(*map)(int descriptor, size_t pages);
    void (*unmap)(counter_page *page, size_t pages);

    /* These are NULL where counters can't be read from user space. */
    uint64_t (*read_pmc)(uint32_t counter);
    uint64_t (*read_tsc)(void);

    bool (*usage)(pid_t tid, counter_usage *usage);
    bool (*cpu_ns)(pid_t tid, uint64_t *cpu_ns);
    uint64_t (*now_ns)(void);
} counter_kernel;

extern const counter_kernel counter_kernel_linux;
