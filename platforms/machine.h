/* The description of a machine, as manifest.json keeps it.
 *
 * It is a flat object, in an order fit for a key/value table. A value is a string, an integer or a
 * boolean, or null with its reason in "null_reasons", the only member that is an object.
 *
 *   host                 string   host name
 *   cpu                  string   model name
 *   architecture         string   "x86_64"
 *   microcode            string   revision
 *   packages, numa_nodes, cores, hardware_threads
 *                        integer  those that this process may use
 *   cpus                 string   their OS numbers: "0-7"
 *   smt                  boolean  whether cores run several hardware threads
 *   core_kinds           string   "6 performance + 8 efficiency", or "8 alike"
 *   caches               string   "L1d 4 x 32 KiB, L2 4 x 256 KiB, L3 1 x 6 MiB"
 *   memory_bytes         integer
 *   governor             string   of the usable CPUs; several are joined by ", "
 *   turbo                boolean
 *   transparent_huge_pages
 *                        string   "always", "madvise" or "never"
 *   numa_balancing       boolean
 *   os, kernel           string   "Debian GNU/Linux 12 (bookworm)", "Linux 6.1.0-18-amd64"
 *   virtualisation       string   "none", or the hypervisor
 *   container            string   "none", or its kind
 *   cgroup_cpu_limit     string   "none", or "1.5 CPUs"
 *   cgroup_memory_limit  string   "none", or "4 GiB"
 *   pmu                  string   "none", or the kernel's core PMUs: "cpu_core, cpu_atom"
 *   perf_event_paranoid  integer
 *   nmi_watchdog         boolean
 */
#pragma once

#include "platforms/topology.h"

#include <jansson.h>

#define MACHINE_ELSEWHERE "the topology is not this machine's"

/* Returns a new reference. `root` is where /sys, /proc and /etc are found: "" outside tests. For
 * another machine's topology, every fact that does not come from the topology is null. */
json_t *machine_describe(const topology *machine, const char *root);

/* Formats a value for people: "on", "15.5 GiB", "n/a". Free the result with g_free. */
char *machine_value_text(const char *key, const json_t *value);

/* Returns NULL if trials on the two machines may share a result folder, or else what differs:
 * "governor was powersave and is now performance". Free the result with g_free. */
char *machine_difference(const json_t *before, const json_t *now);
