/* The readers behind machine.h. Each returns a new value, or NULL where the machine won't say. */
#pragma once

#include "platforms/topology.h"

#include <jansson.h>

typedef struct {
    const topology *cpus;
    const char *root;
} fact_source;

typedef json_t *fact_reader(const fact_source *source);

/* These read the topology. */
fact_reader fact_cpu, fact_architecture, fact_packages, fact_numa_nodes, fact_cores,
    fact_hardware_threads, fact_cpus, fact_smt, fact_core_kinds, fact_caches;

/* These read the running system. */
fact_reader fact_host, fact_microcode, fact_memory_bytes, fact_governor, fact_turbo,
    fact_transparent_huge_pages, fact_numa_balancing, fact_os, fact_kernel, fact_virtualisation,
    fact_container, fact_cgroup_cpu_limit, fact_cgroup_memory_limit, fact_pmu,
    fact_perf_event_paranoid, fact_nmi_watchdog;

/* Returns `text` as a trimmed, valid JSON string, or NULL if `text` is NULL or blank. */
json_t *fact_text(const char *text);
/* Formats a size as "32 KiB" or "1.25 MiB". Free the result with g_free. */
char *fact_format_bytes(uint64_t bytes);
