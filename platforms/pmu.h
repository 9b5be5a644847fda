/* The performance monitoring units of this machine, as the kernel and libpfm4 know them. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdint.h>

typedef struct {
    char *name;    /* in /sys/bus/event_source/devices */
    uint32_t type; /* for perf_event_attr */
} pmu_core;

/* The kernel's core PMUs, as pmu_core in order of type: none in most virtual machines, and one for
 * each kind of core in a hybrid CPU. */
GArray *pmu_list_cores(const char *root);

/* Encodes a libpfm4 event, for user mode unless its name says otherwise. Returns NULL, or libpfm4's
 * words for what is wrong. */
const char *pmu_encode(const char *name, struct perf_event_attr *attributes);

typedef struct {
    char *name; /* EVENT or EVENT:UNIT_MASK */
    const char *pmu;
    const char *help;
} pmu_event;

/* The events that libpfm4 knows for this machine's cores, as pmu_event. */
GArray *pmu_list_events(void);
