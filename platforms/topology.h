/* The CPUs that this process may use, and how they are arranged. */
#pragma once

#include "platforms/error.h"

#include <hwloc.h>
#include <stdbool.h>

typedef struct topology topology;

/* This machine, cut down to the inherited affinity mask; or, where HWLOC_XMLFILE or HWLOC_SYNTHETIC
 * is set, the machine described there. A bad description is a PLATFORM_ERROR_USAGE. */
topology *topology_load(GError **error);
topology *topology_load_xml(const char *path, GError **error);
topology *topology_load_synthetic(const char *description, GError **error);
void topology_free(topology *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(topology, topology_free)

bool topology_is_this_machine(const topology *machine);
/* The same test, for commands that measure: fails with a PLATFORM_ERROR_USAGE that says what to
 * unset. */
bool topology_require_this_machine(const topology *machine, GError **error);

unsigned topology_core_count(const topology *machine); /* --threads cores */
unsigned topology_cpu_count(const topology *machine);  /* --threads all */

/* Whether any core of the whole machine runs several hardware threads. */
bool topology_has_smt(const topology *machine);

#define TOPOLOGY_NO_NODE HWLOC_UNKNOWN_INDEX

/* One hardware thread. Cores and packages are numbered from 0 in the order of the topology. */
typedef struct {
    unsigned number; /* the operating system's */
    unsigned core;
    unsigned sibling; /* 0 for the first usable hardware thread of its core */
    unsigned package;
    unsigned node;        /* OS number of the nearest NUMA node, or TOPOLOGY_NO_NODE */
    unsigned cache;       /* which last-level cache it uses */
    uint64_t cache_bytes; /* its size, or 0 where that is unknown */
    bool efficiency_core;
    unsigned speed_rank; /* 0 for the fastest kind of core */
} topology_cpu;

/* Returns an array of topology_cpu_count() CPUs, in the order of the topology. */
const topology_cpu *topology_cpus(const topology *machine);
/* Returns NULL if this process may not use that CPU. */
const topology_cpu *topology_find_cpu(const topology *machine, unsigned number);
/* The usable CPUs as "0-3,8". Free with g_free. */
char *topology_cpu_list(const topology *machine);
hwloc_topology_t topology_hwloc(const topology *machine);
