#include "platforms/advice.h"

/* A gap this long is as long as the pauses that people compare. */
enum { LONG_GAP_NS = 1000 * 1000 };
/* This share is half the width of the confidence intervals that runs aim for. */
#define MUCH_LOST_SHARE 0.01

#define advise(advice, ...) g_ptr_array_add(advice, g_strdup_printf(__VA_ARGS__))

/* The value of a fact that is known and is not `harmless`; otherwise NULL. */
static const char *other_than(const json_t *machine, const char *key, const char *harmless) {
    const char *value = json_string_value(json_object_get(machine, key));
    return g_strcmp0(value, harmless) != 0 ? value : NULL;
}

static bool is_on(const json_t *machine, const char *key) {
    return json_is_true(json_object_get(machine, key));
}

static bool mentions(const json_t *machine, const char *key, const char *word) {
    const char *value = json_string_value(json_object_get(machine, key));
    return value && strstr(value, word);
}

static void advise_on_noise(GPtrArray *advice, const noise *measured) {
    if (noise_lost_share(measured) >= MUCH_LOST_SHARE)
        advise(advice,
               "An empty loop lost %.1f%% of its time. Stop other programs, or choose quieter CPUs "
               "with --cpus.",
               100 * noise_lost_share(measured));
    if (measured->longest_gap_ns >= LONG_GAP_NS)
        advise(advice,
               "An empty loop stood still for %.1f ms, so a longest pause of that order may be the "
               "machine's. Compare percentiles, or set CPUs aside with isolcpus and nohz_full.",
               (double)measured->longest_gap_ns / 1e6);
}

static void advise_on_sharing(GPtrArray *advice, const json_t *machine) {
    const char *quota = other_than(machine, "cgroup_cpu_limit", "none");
    if (quota)
        advise(advice,
               "A cgroup limits this process to %s, and being throttled looks like a pause. Give "
               "it a set of CPUs instead of a quota (Docker: --cpuset-cpus, not --cpus).",
               quota);
    const char *hypervisor = other_than(machine, "virtualisation", "none");
    if (hypervisor)
        advise(advice,
               "This is a virtual machine (%s): the host can take or move its CPUs, and may hide "
               "their real layout. Use bare metal for figures about hardware or longest pauses.",
               hypervisor);
}

static void advise_on_frequency(GPtrArray *advice, const json_t *machine) {
    const char *governor = other_than(machine, "governor", "performance");
    if (governor)
        advise(advice,
               "The governor is %s, so the frequency follows the load. Run `sudo cpupower "
               "frequency-set -g performance`.",
               governor);
    if (is_on(machine, "turbo"))
        advise(advice,
               "Turbo is on, so speed depends on heat and on how many cores are busy. Write "
               "1 to /sys/devices/system/cpu/intel_pstate/no_turbo or, without that file, 0 "
               "to /sys/devices/system/cpu/cpufreq/boost.");
}

static void advise_on_layout(GPtrArray *advice, const json_t *machine) {
    if (mentions(machine, "core_kinds", "efficiency"))
        advise(advice,
               "The cores are of different kinds, and a trial ends with its slowest thread. "
               "Use --pin pcores or --pin ecores.");
    if (is_on(machine, "smt"))
        advise(advice, "SMT is on, so other programs can share a core with a trial. Write off to "
                       "/sys/devices/system/cpu/smt/control, unless SMT is what you measure.");
    if (is_on(machine, "numa_balancing") &&
        json_integer_value(json_object_get(machine, "numa_nodes")) > 1)
        advise(advice, "NUMA balancing moves pages while trials run. Run `sudo sysctl "
                       "kernel.numa_balancing=0`.");
}

static void advise_on_kernel(GPtrArray *advice, const json_t *machine) {
    if (mentions(machine, "transparent_huge_pages", "always"))
        advise(advice, "Transparent huge pages are always on, so speed and RSS depend on how "
                       "fragmented memory is. Write madvise to "
                       "/sys/kernel/mm/transparent_hugepage/enabled, on all machines or none.");
    if (is_on(machine, "nmi_watchdog") && other_than(machine, "pmu", "none"))
        advise(advice, "The NMI watchdog holds a hardware counter. Run `sudo sysctl "
                       "kernel.nmi_watchdog=0`.");
}

GPtrArray *advice_for_machine(const json_t *machine, const noise *measured) {
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    advise_on_sharing(advice, machine);
    advise_on_frequency(advice, machine);
    if (measured)
        advise_on_noise(advice, measured);
    advise_on_layout(advice, machine);
    advise_on_kernel(advice, machine);
    return advice;
}
