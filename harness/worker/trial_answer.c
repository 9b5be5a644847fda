/* A finished trial's totals, as the answer to `run`. */
#include "harness/worker/json.h"
#include "harness/worker/trial.h"

#include <inttypes.h>

static struct { const char *field, *reason; } nulls[24];
static size_t null_count;

static void json_null(const char *field, const char *reason) {
    json_text(field, NULL);
    nulls[null_count].field = field;
    nulls[null_count++].reason = reason;
}

static void json_seconds(const char *field, reading ns, const char *reason) {
    if (ns.known)
        json_real(field, (double)ns.value / 1e9);
    else
        json_null(field, reason);
}

static void json_bytes(const char *field, reading bytes, const char *reason) {
    if (bytes.known)
        json_count(field, bytes.value);
    else
        json_null(field, reason);
}

static reading known(uint64_t value) {
    return (reading){true, value};
}

static void add(reading *sum, reading part) {
    *sum = (reading){sum->known && part.known, sum->value + part.value};
}

static uint64_t cpu_ns(const trial *t, counter_phase phase) {
    uint64_t sum = 0;
    for (size_t i = 0; i < t->counted_threads; i++)
        sum += counter_thread_cpu_ns(t->counters[i], phase);
    return sum;
}

static void answer_work(const trial *t) {
    uint64_t iterations = 0, strings = 0, objects = 0, latency_max_ns = 0, deadline_misses = 0;
    reading run_delay_ns = known(0);
    for (const mutator_record *m = t->mutators; m < t->mutators + t->config->threads; m++) {
        iterations += m->iterations;
        strings += m->strings;
        objects += m->objects;
        deadline_misses += m->deadline_misses;
        latency_max_ns = gc_max(latency_max_ns, m->latency.max_ns);
        add(&run_delay_ns, m->run_delay_ns);
    }
    fprintf(json_raw("checksum"), "\"%016" PRIx64 "\"", t->checksum);
    json_count("iterations", iterations);
    json_count("strings", strings);
    json_count("objects", objects);
    json_count("allocated_bytes", t->after.allocated_bytes - t->before.allocated_bytes);
    json_real("wall_s", (double)(t->end_ns - t->start_ns) / 1e9);
    json_real("cpu_s", (double)(cpu_ns(t, COUNTER_MUTATOR) + cpu_ns(t, COUNTER_COLLECTOR)) / 1e9);
    json_count("latency_batch", t->batch);
    json_real("latency_max_us", (double)latency_max_ns / 1e3);
    if (t->request->work.rate && t->request->deadline_ns != UINT64_MAX)
        json_count("deadline_misses", deadline_misses);
    json_seconds("run_delay_s", run_delay_ns, "the kernel keeps no scheduler statistics");
    json_seconds("steal_s", t->steal_ns, "/proc/stat could not be read");
    json_bytes("peak_rss_bytes", t->peak_rss_bytes, "/proc/self/status could not be read");
    json_bytes("huge_page_bytes", t->huge_page_bytes, "/proc/self/smaps_rollup could not be read");
    if (t->energy.reason)
        json_null("energy_by_domain", t->energy.reason);
    else
        energy_write_json(json_raw("energy_by_domain"), &t->energy);
}

/* CPUs release side by side, so their mean is what compares with the length of pauses. */
static void answer_releases(const trial *t) {
    const char *too_few = "too few releases were timed";
    reading sum_ns = known(0);
    for (unsigned i = 0; i < t->config->threads; i++)
        add(&sum_ns, t->mutators[i].release_ns);
    json_bool("pauses_observed", false);
    json_count("collected_bytes", t->after.released_bytes - t->before.released_bytes);
    json_null("collections", "memory is freed as it is released, without collections");
    json_bool("gc_time_estimated", true);
    json_seconds("gc_time_s", (reading){sum_ns.known, sum_ns.value / t->config->cpus}, too_few);
    json_seconds("gc_work_s", sum_ns, too_few);
    json_real("stw_cpu_s", 0);
}

static void answer_collections(const trial *t) {
    uint64_t cycles = 0, collected_bytes = 0, paused_ns = 0;
    for (const gc_pause *pause = t->pauses; pause < t->pauses + t->pause_count; pause++) {
        cycles += pause->cycles;
        collected_bytes += pause->heap.before_bytes - pause->heap.after_bytes;
        paused_ns += pause->end_ns - pause->start_ns;
    }
    uint64_t concurrent_ns = t->after.concurrent_ns - t->before.concurrent_ns;
    uint64_t work_ns = paused_ns + concurrent_ns + t->after.lazy_sweep_ns - t->before.lazy_sweep_ns;
    for (size_t i = 0; i < t->interruption_count; i++)
        work_ns += t->interruptions[i].end_ns - t->interruptions[i].start_ns;
    json_bool("mmu_upper_bound", t->config->collector->concurrent && t->config->spare_cpus == 0);
    json_bool("pauses_observed", true);
    json_count("collected_bytes", collected_bytes);
    json_count("collections", cycles);
    json_seconds("gc_work_s", (reading){!t->config->collector->outside, work_ns},
                 "the library does not time its lazy sweeping");
    /* Clocks are read just outside a pause, which shows where pauses last under a microsecond. */
    uint64_t most_cpu_ns = paused_ns * (t->config->cpus + t->config->spare_cpus);
    uint64_t collector_ns = cpu_ns(t, COUNTER_COLLECTOR);
    collector_ns -= gc_min(collector_ns, concurrent_ns);
    json_real("stw_cpu_s", (double)gc_min(collector_ns, most_cpu_ns) / 1e9);
}

static void answer_promise(const trial *t) {
    gc_promise first = t->before.promise, last = t->after.promise;
    uint64_t fallbacks = 0, cycles = last.cycles - first.cycles;
    for (const gc_pause *pause = t->pauses; pause < t->pauses + t->pause_count; pause++)
        fallbacks += gc_cycle_is_fallback(pause->kind);
    json_real("promised_window_ms", (double)last.window_ns / 1e6);
    json_real("promised_utilization", last.utilization);
    json_count("fallbacks", fallbacks);
    if (cycles == 0) {
        json_null("cycle_time_s", "no cycle was finished");
        json_null("cycle_live_bytes", "no cycle was finished");
        return;
    }
    json_real("cycle_time_s", (double)(last.cycles_ns - first.cycles_ns) / (double)cycles / 1e9);
    json_count("cycle_live_bytes", last.peak_live_bytes);
}

static void answer_tenuring(const trial *t) {
    if (!t->after.has_tenuring) {
        json_null("tenuring_bytes", "only gen and its models record it");
        return;
    }
    json_open("tenuring_bytes", '[');
    for (size_t age = 0; age < GC_MAX_AGE; age++)
        json_count(NULL, t->after.tenuring_bytes[age] - t->before.tenuring_bytes[age]);
    json_close(']');
}

static void answer_survival(const trial *t) {
    if (!t->after.has_survival) {
        json_null("survival", t->after.has_tenuring ? "pretenured objects are not sampled"
                                                    : "only gen and its models sample it");
        return;
    }
    json_open("survival", '[');
    for (size_t bin = 0; bin < GC_AGE_BINS; bin++) {
        gc_age_bin last = t->after.survival[bin], first = t->before.survival[bin];
        if (last.observed == first.observed)
            continue;
        json_open(NULL, '{');
        json_count("age_bytes", UINT64_C(1) << bin);
        json_count("observed", last.observed - first.observed);
        json_count("alive", last.alive - first.alive);
        json_close('}');
    }
    json_close(']');
}

static void answer_collector(const trial *t) {
    const gc_collector *collector = t->config->collector;
    json_settings("gc_options", collector->options, t->config->options);
    json_open("gc_stats", '{');
    for (size_t i = 0; i < GC_MAX_STATISTICS && t->after.statistics[i].name; i++) {
        gc_statistic last = t->after.statistics[i];
        json_count(last.name, last.value - (last.cumulative ? t->before.statistics[i].value : 0));
    }
    json_close('}');
    if (collector->real_time)
        answer_promise(t);
    answer_tenuring(t);
    answer_survival(t);
    if (collector->outside && !collector->checks_itself)
        json_null("verifications", "only built-in collectors can be verified");
    else
        json_count("verifications", t->after.verifications - t->before.verifications);
    if (collector->outside)
        json_library(t->library);
    else
        json_null("library", "the collector is built in");
}

static void answer_cpus(const trial *t) {
    json_open("cpus", '[');
    for (unsigned i = 0; i < t->config->threads; i++) {
        json_open(NULL, '[');
        for (unsigned cpu = 0; cpu < BINDING_MAX_CPUS; cpu++)
            if (t->mutators[i].cpus_seen[cpu / 64] >> cpu % 64 & 1)
                json_count(NULL, cpu);
        json_close(']');
    }
    json_close(']');
}

void trial_answer(const trial *done) {
    bool manual = gc_frees_on_release(done->config->collector);
    answer_begin();
    json_text("status", "ok");
    answer_work(done);
    if (manual)
        answer_releases(done);
    else
        answer_collections(done);
    answer_collector(done);
    answer_cpus(done);
    counters_write_json(json_raw(NULL), &done->request->events, done->counters,
                        done->counted_threads, !manual);
    json_open("null_reasons", '{');
    for (size_t i = 0; i < null_count; i++)
        json_text(nulls[i].field, nulls[i].reason);
    json_close('}');
    answer_end();
}
