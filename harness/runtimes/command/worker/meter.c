#include "harness/runtimes/command/worker/meter.h"

#include <unistd.h>

#include "harness/runtimes/command/worker/child.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/counter_thread.h"
#include "platforms/probes/readings.h"
#include "platforms/threads.h"

/* The functions of a counter_kernel take no context. */
static struct {
    counter_kernel kernel;
    counter_plan plan;
    counter_thread *counts;
    GArray *cpus;
    bool knows_steal;
    uint64_t steal_ns;
    energy_meter energy;
} meter;

static int open_event(struct perf_event_attr *attributes, pid_t id, int leader) {
    attributes->inherit = 1;
    return counter_kernel_linux.open(attributes, id, leader);
}

static uint64_t timeval_ns(struct timeval time) {
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_usec * 1000;
}

/* Sums the processes that have ended and those that have not. */
static ProcessUsage read_totals(void) {
    const struct rusage *ended = children_usage();
    ProcessUsage sum = {.cpu_ns = timeval_ns(ended->ru_utime) + timeval_ns(ended->ru_stime),
                        .minor_faults = (uint64_t)ended->ru_minflt,
                        .major_faults = (uint64_t)ended->ru_majflt};
    g_autoptr(GArray) processes = process_descendants(getpid(), children_helpers());
    for (guint i = 0; i < processes->len; i++) {
        ProcessUsage usage = {0};
        process_read_usage(g_array_index(processes, pid_t, i), &usage);
        sum.cpu_ns += usage.cpu_ns + usage.children_cpu_ns;
        sum.minor_faults += usage.minor_faults;
        sum.major_faults += usage.major_faults;
    }
    return sum;
}

static bool read_usage(pid_t id G_GNUC_UNUSED, counter_usage *usage) {
    ProcessUsage sum = read_totals();
    *usage = (counter_usage){{
        [COUNTER_USAGE_FAULTS] = sum.minor_faults + sum.major_faults,
        [COUNTER_USAGE_MINOR_FAULTS] = sum.minor_faults,
        [COUNTER_USAGE_MAJOR_FAULTS] = sum.major_faults,
        [COUNTER_USAGE_SWITCHES] =
            (uint64_t)(children_usage()->ru_nvcsw + children_usage()->ru_nivcsw),
    }};
    return true;
}

static bool read_cpu_ns(pid_t id G_GNUC_UNUSED, uint64_t *ns) {
    *ns = read_totals().cpu_ns;
    return true;
}

static bool read_steal_ns(uint64_t *ns) {
    return reading_steal_ns((const unsigned *)(void *)meter.cpus->data, meter.cpus->len, ns);
}

void meter_open(char *const *words, pid_t command) {
    const char *events = keys_text(words, "events");
    if (events && !counter_plan_parse(&meter.plan, events))
        reply_crash("can't use events=%s", events);
    meter.cpus = keys_cpus(words, "cpus");
    meter.kernel = counter_kernel_linux;
    meter.kernel.open = open_event;
    meter.kernel.usage = read_usage;
    meter.kernel.cpu_ns = read_cpu_ns;
    meter.counts = counter_thread_open_on(&meter.kernel, &meter.plan, command);
    if (!meter.counts)
        reply_status("crash", "the system refused memory for the trial's counters");
}

void meter_start(void) {
    meter.knows_steal = read_steal_ns(&meter.steal_ns);
    counter_thread_start(meter.counts, COUNTER_MUTATOR);
    energy_open(&meter.energy);
    energy_start(&meter.energy);
}

void meter_poll(void) {
    energy_poll_if_due(&meter.energy);
}

void meter_stop_clock(void) {
    energy_stop(&meter.energy);
}

void meter_stop(void) {
    counter_thread_stop(meter.counts);
    uint64_t now_ns = 0;
    meter.knows_steal &= read_steal_ns(&now_ns);
    meter.steal_ns = now_ns - meter.steal_ns;
}

void meter_put(json_t *answer, bool is_whole_life) {
    put_seconds(answer, FIELD(cpu_s), counter_thread_cpu_ns(meter.counts, COUNTER_MUTATOR));
    if (meter.knows_steal)
        put_seconds(answer, FIELD(steal_s), meter.steal_ns);
    put_energy(answer, &meter.energy);
    put_counters(answer, &meter.plan, &meter.counts, 1, false);
    record_put_null(answer, FIELD(counters_by_thread), "a command's threads are counted together");
    if (!is_whole_life)
        record_drop_count(record_get(answer, FIELD(counters)), "context-switches",
                          "the kernel sums them over a process only when that ends");
}
