/* A kernel with a PMU, for one thread, after perf_event_open(2). Time moves only when told to.
 *
 * An event counts fake_pmu_rate() times the current intensity in each nanosecond that its group is
 * on the PMU. Groups that don't fit together take turns. A thread other than the caller is
 * asleep while its events are set up. */
#pragma once

#include "platforms/probes/counter_kernel.h"

enum { FAKE_CORE_TYPE = 4, FAKE_ATOM_TYPE = 10 };

typedef struct {
    unsigned counters;      /* a larger group is refused */
    unsigned held_counters; /* by the NMI watchdog, which opening a group does not consider */
    uint32_t current_type;  /* the PMU of the core that the thread is on */
    uint32_t refusing_type; /* the PMU that fails to open events; 0 for all */
    uint64_t refused_event; /* the low byte of the config that it fails, plus 1; 0 for all */
    int open_error;         /* how; 0 for no failure */
    bool rdpmc, rdpmc_lies, reads_fail;

    uint64_t wall_ns, cpu_ns;
    counter_usage usage;
    uint64_t records; /* written to rings */
    unsigned system_calls, open_descriptors, mapped_pages;
} fake_pmu_state;

extern fake_pmu_state fake_pmu;
extern const counter_kernel fake_pmu_kernel;

/* Eight free counters, no rdpmc, and the thread on a FAKE_CORE_TYPE. */
void fake_pmu_reset(void);
void fake_pmu_run(uint64_t duration_ns, unsigned intensity);
/* The thread leaves its CPU. */
void fake_pmu_sleep(uint64_t duration_ns);
void fake_pmu_fault(uint64_t count);
uint64_t fake_pmu_rate(uint64_t config);
