#include "harness/runtimes/jvm/worker/meter.h"

#include <unistd.h>

#include "harness/runtimes/jvm/memory.h"
#include "harness/runtimes/jvm/worker/task_counters.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"
#include "platforms/probes/readings.h"
#include "results/base/json_text.h"

#define NO_SCHEDSTAT "the kernel keeps no scheduler statistics"

typedef struct {
    bool known;
    uint64_t value;
} Reading;

/* Running totals, or their growth. */
typedef struct {
    Reading cpu_ns, run_delay_ns, steal_ns;
} Totals;

struct Meter {
    const Collector *collector;
    pid_t process;
    char *folder;
    const GArray *mutators;
    GArray *cpus, *tasks, *samples;
    counter_plan plan;
    char *heap_file; /* ZGC's, or NULL */
    bool peak_was_reset;
    Reading peak_rss_bytes, huge_page_bytes;
    Totals totals;
    energy_meter energy;
    json_t *cpus_seen;
};

static Totals read_totals(const Meter *meter) {
    Totals totals = {.run_delay_ns.known = true};
    clockid_t clock;
    totals.cpu_ns.known = clock_getcpuclockid(meter->process, &clock) == 0;
    totals.cpu_ns.value = totals.cpu_ns.known ? clock_read_ns(clock) : 0;
    for (guint i = 0; i < meter->mutators->len; i++) {
        uint64_t ns = 0;
        totals.run_delay_ns.known &=
            thread_run_delay_ns(g_array_index(meter->mutators, pid_t, i), &ns);
        totals.run_delay_ns.value += ns;
    }
    totals.steal_ns.known = reading_steal_ns((const unsigned *)(void *)meter->cpus->data,
                                             meter->cpus->len, &totals.steal_ns.value);
    return totals;
}

static Reading growth(Reading before, Reading after) {
    return (Reading){before.known && after.known, after.value - before.value};
}

static void note_cpus(Meter *meter) {
    for (guint i = 0; i < meter->mutators->len; i++) {
        uint64_t cpu = 0;
        if (!thread_last_cpu(g_array_index(meter->mutators, pid_t, i), &cpu))
            continue;
        json_t *seen = json_array_get(meter->cpus_seen, i);
        size_t at = 0;
        while (at < json_array_size(seen) &&
               json_integer_value(json_array_get(seen, at)) < (json_int_t)cpu)
            at++;
        if (at == json_array_size(seen) ||
            json_integer_value(json_array_get(seen, at)) != (json_int_t)cpu)
            json_array_insert_new(seen, at, json_integer((json_int_t)cpu));
    }
}

void meter_sample(Meter *meter) {
    RssSample sample = {.time_ns = clock_now_ns()};
    if (jvm_rss_bytes(meter->folder, meter->heap_file, &sample.bytes))
        g_array_append_val(meter->samples, sample);
    if (meter->cpus->len == 0)
        note_cpus(meter);
    energy_poll_if_due(&meter->energy);
}

Meter *meter_start(const JvmRequest *request, pid_t process, const GArray *mutators) {
    Meter *meter = g_new0(Meter, 1);
    meter->collector = request->collector;
    meter->process = process;
    meter->folder = g_strdup_printf("/proc/%d", process);
    meter->mutators = mutators;
    meter->cpus = keys_cpus(request->words, "cpus");
    meter->tasks = tasks_list(process, mutators);
    meter->samples = g_array_new(FALSE, FALSE, sizeof(RssSample));
    meter->heap_file = jvm_heap_file(meter->folder);
    meter->cpus_seen = json_array();
    for (guint i = 0; i < mutators->len; i++)
        json_array_append_new(meter->cpus_seen, json_array());
    const char *events = keys_text(request->words, "events");
    if (events && !counter_plan_parse(&meter->plan, events))
        reply_crash("can't use events=%s", events);

    task_counters_open(&meter->plan, meter->tasks);
    /* So that the peak leaves out the JIT compiler's scratch memory during the warm-up. */
    meter->peak_was_reset = reading_reset_peak_rss(meter->folder);
    meter_sample(meter);
    task_counters_start();
    meter->totals = read_totals(meter);
    energy_open(&meter->energy);
    energy_start(&meter->energy);
    return meter;
}

/* Where the kernel's own peak is not of the interval or counts pages thrice, the samples' is. */
static Reading read_peak_rss(const Meter *meter) {
    Reading peak = {0};
    if (meter->peak_was_reset && !meter->heap_file)
        peak.known = reading_status_bytes(meter->folder, "VmHWM", &peak.value);
    for (guint i = 0; i < meter->samples->len; i++)
        peak = (Reading){true, MAX(peak.value, g_array_index(meter->samples, RssSample, i).bytes)};
    return peak;
}

void meter_stop(Meter *meter) {
    energy_stop(&meter->energy);
    Totals before = meter->totals, after = read_totals(meter);
    meter->totals = (Totals){growth(before.cpu_ns, after.cpu_ns),
                             growth(before.run_delay_ns, after.run_delay_ns),
                             growth(before.steal_ns, after.steal_ns)};
    g_autoptr(GArray) tasks = tasks_list(meter->process, meter->mutators);
    task_counters_stop(tasks);
    meter_sample(meter);
    note_cpus(meter);
    meter->peak_rss_bytes = read_peak_rss(meter);
    meter->huge_page_bytes.known =
        reading_huge_page_bytes(meter->folder, &meter->huge_page_bytes.value);
}

const GArray *meter_samples(const Meter *meter) {
    return meter->samples;
}

static void put_time(json_t *answer, const Field *key, Reading ns, const char *reason) {
    if (ns.known)
        put_seconds(answer, key, ns.value);
    else
        record_put_null(answer, key, reason);
}

static void put_bytes(json_t *answer, const Field *key, Reading bytes, const char *reason) {
    if (bytes.known)
        put_count(answer, key, bytes.value);
    else
        record_put_null(answer, key, reason);
}

static Reading put_role_cpu(json_t *answer, const char *key, ThreadRole role) {
    Reading ns = {0};
    ns.known = task_counters_cpu_ns(role, &ns.value);
    if (ns.known)
        json_object_set_new(record_get(answer, FIELD(gc_stats)), key,
                            json_integer((json_int_t)ns.value));
    return ns;
}

/* OpenJ9 collects on the mutator that ran out of memory, so its threads don't tell the two apart.
 */
static void put_collector_time(const Meter *meter, json_t *answer) {
    if (meter->collector->flavour == &OPENJ9) {
        record_put_null(answer, FIELD(gc_work_s), "OpenJ9 collects on the mutators' threads too");
        record_put_null(answer, FIELD(stw_cpu_s), "OpenJ9 collects on the mutators' threads too");
        return;
    }
    put_role_cpu(answer, "mutator_cpu_ns", THREAD_MUTATOR);
    put_role_cpu(answer, "jit_cpu_ns", THREAD_COMPILER);
    Reading ns = put_role_cpu(answer, "collector_cpu_ns", THREAD_COLLECTOR);
    if (meter->collector->concurrent) {
        put_time(answer, FIELD(gc_work_s), ns, NO_SCHEDSTAT);
        record_put_null(answer, FIELD(stw_cpu_s),
                        "the collector's threads work outside its pauses too");
    } else {
        put_time(answer, FIELD(stw_cpu_s), ns, NO_SCHEDSTAT);
    }
}

void meter_put(const Meter *meter, json_t *answer) {
    put_time(answer, FIELD(cpu_s), meter->totals.cpu_ns, "the JVM's CPU clock could not be read");
    put_time(answer, FIELD(run_delay_s), meter->totals.run_delay_ns, NO_SCHEDSTAT);
    put_time(answer, FIELD(steal_s), meter->totals.steal_ns, "/proc/stat could not be read");
    put_bytes(answer, FIELD(peak_rss_bytes), meter->peak_rss_bytes,
              "the JVM's /proc/PID/status could not be read");
    put_bytes(answer, FIELD(huge_page_bytes), meter->huge_page_bytes,
              "the JVM's /proc/PID/smaps_rollup could not be read");
    json_object_set(answer, "cpus", meter->cpus_seen);
    put_collector_time(meter, answer);
    put_energy(answer, &meter->energy);
    task_counters_put(answer, meter->collector->flavour == &HOTSPOT);

    json_t *names = json_array();
    for (guint i = 0; i < meter->tasks->len; i++)
        json_array_append_new(names, json_from_text(g_array_index(meter->tasks, Task, i).name));
    json_object_set_new(json_object_get(answer, "jvm"), "threads", names);
}
