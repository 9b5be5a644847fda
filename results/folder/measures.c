#include "results/folder/measures.h"

#include "results/base/stats.h"
#include "results/events/latency.h"
#include "results/events/mmu.h"
#include "results/events/pauses.h"
#include "results/events/promise.h"
#include "results/folder/record.h"
#include "results/folder/runtime.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define KB 1024.0

/* With fewer, one collection more or less changes their cost by over 20%. */
#define ENOUGH_COLLECTIONS 5
/* A trial is disturbed when it lost this share of its CPUs' time, and this much at least. */
#define DISTURBED_SHARE 0.05
#define DISTURBED_MIN_S 0.001
/* The kernel reports steal time in ticks, so each CPU's can be a tick too high. */
#define STEAL_TICK_S 0.01

static void set_mmu(json_t *record, const Field *field, const GArray *pauses, double window_ms) {
    g_autofree char *reason = g_strdup_printf("the run was shorter than %g ms", window_ms);
    record_derive(record, field,
                  mmu_at(pauses, llround(record_number(record, FIELD(wall_s)) * 1e9),
                         llround(window_ms * 1e6)),
                  reason);
}

static void measure_pauses(json_t *record, const GArray *pauses) {
    double paused_ns = 0, stalled_ns = 0;
    g_autofree double *lengths_ns = g_new(double, pauses->len);
    guint count = 0;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        double length_ns = (double)(pause->end_ns - pause->start_ns);
        *(pause->stall ? &stalled_ns : &paused_ns) += length_ns;
        if (!pause->stall)
            lengths_ns[count++] = length_ns;
    }
    const char *none = "there was no pause";
    record_derive(record, FIELD(pauses), count, NULL);
    record_derive(record, FIELD(pause_total_ms), paused_ns / 1e6, NULL);
    record_derive(record, FIELD(pause_p50_ms), stats_percentile(lengths_ns, count, 0.5) / 1e6,
                  none);
    record_derive(record, FIELD(pause_p99_ms), stats_percentile(lengths_ns, count, 0.99) / 1e6,
                  none);
    record_derive(record, FIELD(pause_max_ms), stats_percentile(lengths_ns, count, 1) / 1e6, none);
    record_derive(record, FIELD(stalls), pauses->len - count, NULL);
    record_derive(record, FIELD(stall_total_ms), stalled_ns / 1e6, NULL);
    record_derive(record, FIELD(stw_wall_s), (double)pauses_world_stopped_ns(pauses) / 1e9, NULL);
    record_derive(record, FIELD(gc_time_s), (double)pauses_covered_ns(pauses) / 1e9, NULL);

    double wall_s = record_number(record, FIELD(wall_s));
    if (!isfinite(wall_s))
        return;
    set_mmu(record, FIELD(mmu_10ms), pauses, 10);
    set_mmu(record, FIELD(mmu_40ms), pauses, 40);
    if (record_number(record, FIELD(promised_window_ms)) > 0)
        set_mmu(record, FIELD(promised_mmu), pauses,
                record_number(record, FIELD(promised_window_ms)));
}

/* A collector whose statistics have `copied_bytes` copies in its minor pauses or, if it has no such
 * kind, in all. Other runtimes' pauses of these kinds do more than mark. */
static void measure_rates(json_t *record, const GArray *pauses) {
    double minor_ns = 0, all_ns = 0, marking_ns = 0, marked_bytes = 0;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        double length_ns = (double)(pause->end_ns - pause->start_ns);
        bool marks = g_str_equal(pause->kind, "major") || g_str_equal(pause->kind, "full");
        all_ns += pause->stall ? 0 : length_ns;
        minor_ns += g_str_equal(pause->kind, "minor") ? length_ns : 0;
        marking_ns += marks ? length_ns : 0;
        marked_bytes += marks ? pause->after_bytes : 0;
    }
    const json_t *copied = json_object_get(record_get(record, FIELD(gc_stats)), "copied_bytes");
    double copied_bytes = json_number_value(copied) > 0 ? json_number_value(copied) : NAN;
    bool only_copies = copied && minor_ns == 0;
    if (!record_text_is(record, FIELD(runtime), "c"))
        return;
    record_derive(record, FIELD(mark_bytes_per_s),
                  only_copies ? NAN : round(marked_bytes * 1e9 / marking_ns),
                  "no pause marked the whole heap");
    record_derive(record, FIELD(copy_bytes_per_s),
                  round(copied_bytes * 1e9 / (only_copies ? all_ns : minor_ns)),
                  "the collector counted no copying");
}

static void measure_own_pauses(json_t *record, const GArray *pauses) {
    measure_pauses(record, pauses);
    measure_rates(record, pauses);
}

/* A worker gives `energy_by_domain`, or the reason why it has none. The driver adds `idle_w`. */
static void measure_energy(json_t *record) {
    const json_t *domains = record_get(record, FIELD(energy_by_domain));
    double idle_w = json_is_number(json_object_get(record, "idle_w"))
                        ? json_number_value(json_object_get(record, "idle_w"))
                        : NAN;
    double joules = 0, dram_joules = 0;
    for (size_t i = 0; i < json_array_size(domains); i++) {
        const json_t *domain = json_array_get(domains, i);
        double own = json_number_value(json_object_get(domain, "energy_j"));
        joules += own;
        dram_joules +=
            g_strcmp0(json_string_value(json_object_get(domain, "domain")), "dram") == 0 ? own : 0;
    }
    json_object_del(record, "idle_w");
    if (joules <= 0) {
        const json_t *reasons = record_get(record, FIELD(null_reasons));
        record_lacks(record, NEEDS_ENERGY,
                     json_string_value(json_object_get(reasons, FIELD(energy_by_domain)->name)));
        return;
    }
    record_derive(record, FIELD(energy_j), joules, NULL);
    record_derive(record, FIELD(dram_energy_j), dram_joules > 0 ? dram_joules : NAN,
                  "this CPU does not count the energy of DRAM");
    double active_joules = joules - idle_w * record_number(record, FIELD(wall_s));
    record_derive(record, FIELD(active_energy_j), active_joules > 0 ? active_joules : NAN,
                  isnan(idle_w) ? "the draw at rest is not known"
                                : "it drew no more than the machine did at rest");
    record_derive(record, FIELD(iterations_per_j),
                  record_number(record, FIELD(iterations)) / joules, NULL);
}

static void measure_latency(json_t *record, const GArray *buckets) {
    static const struct {
        const Field *field;
        double share;
    } PERCENTILES[] = {{FIELD(latency_p50_us), 0.5},
                       {FIELD(latency_p99_us), 0.99},
                       {FIELD(latency_p999_us), 0.999}};
    double longest_us = record_number(record, FIELD(latency_max_us));
    for (size_t i = 0; i < G_N_ELEMENTS(PERCENTILES); i++) {
        /* The last bucket's upper bound can lie past the longest sample. */
        double bound_us = latency_percentile_ns(buckets, PERCENTILES[i].share) / 1e3;
        record_derive(record, PERCENTILES[i].field, bound_us > longest_us ? longest_us : bound_us,
                      "there was no latency sample");
    }
}

typedef struct {
    const char *file;
    GArray *(*read)(const char *path, GError **error);
    void (*measure)(json_t *record, const GArray *rows);
    Needs provides;
} EventFile;

static gboolean measure_file(json_t *record, const char *trial_dir, const EventFile *source,
                             GError **error) {
    g_autofree char *path = trial_dir ? g_build_filename(trial_dir, source->file, NULL) : NULL;
    g_autoptr(GArray) rows = path ? source->read(path, error) : NULL;
    if (rows)
        source->measure(record, rows);
    else
        record_lacks(record, source->provides,
                     path ? "the trial's events could not be read" : "no events were kept");
    return rows || !path;
}

/* One preempted sample, scaled up, can come to more than the whole run. */
static void drop_impossible_estimate(json_t *record) {
    if (!json_is_true(record_get(record, FIELD(gc_time_estimated))) ||
        !(record_number(record, FIELD(gc_time_s)) > record_number(record, FIELD(wall_s))))
        return;
    const char *reason = "a disturbed sample put the time spent releasing above the wall time";
    record_put_null(record, FIELD(gc_time_s), reason);
    record_put_null(record, FIELD(gc_work_s), reason);
    record_lacks(record, NEEDS_GC_TIME, reason);
}

static void measure_gcr(json_t *record) {
    double collected_kb = record_number(record, FIELD(collected_bytes)) / KB;
    double gc_time_s = record_number(record, FIELD(gc_time_s));
    gboolean estimated = json_is_true(record_get(record, FIELD(gc_time_estimated)));
    if (!estimated && record_number(record, FIELD(collections)) == 0) {
        record_lacks(record, NEEDS_RECLAIMING, "there was no collection");
    } else if (gc_time_s == 0) {
        record_lacks(record, NEEDS_RECLAIMING, "no time was spent reclaiming");
    } else {
        double rate = collected_kb / gc_time_s,
               iterations = record_number(record, FIELD(iterations));
        const char *unknown = "the bytes collected, the GC time or the iterations are unknown";
        record_derive(record, FIELD(reclaim_kb_per_s), rate, unknown);
        record_derive(record, FIELD(gcr), rate * iterations, unknown);
        record_derive(record, FIELD(gcr_per_iteration), rate / iterations, unknown);
    }
}

static void measure_schedule(json_t *record) {
    if (record_get(record, FIELD(rate)) || record_get(record, FIELD(percentile)))
        record_explain(record, FIELD(ns_per_object), "the rate sets the wall time");
    record_derive(record, FIELD(deadline_miss_share),
                  record_number(record, FIELD(deadline_misses)) /
                      record_number(record, FIELD(iterations)),
                  NULL);
    record_lacks(record, NEEDS_DEADLINE, "there was no --deadline");
    record_explain(record, FIELD(max_rate), "only --rate max measures it");
}

static void measure_promise(json_t *record) {
    double utilization = record_number(record, FIELD(promised_utilization));
    if (isnan(utilization)) {
        record_lacks(record, NEEDS_PROMISE, "the collector makes no real-time promise");
        return;
    }
    double running_s =
        record_number(record, FIELD(wall_s)) - record_number(record, FIELD(gc_time_s));
    record_derive(record, FIELD(predicted_heap_bytes),
                  round(promise_heap_bytes(
                      record_number(record, FIELD(cycle_live_bytes)),
                      record_number(record, FIELD(cycle_time_s)),
                      record_number(record, FIELD(allocated_bytes)) / running_s, utilization)),
                  "no cycle was finished");
    if (promise_is_missed(record_number(record, FIELD(fallbacks)),
                          record_number(record, FIELD(promised_mmu)), utilization))
        json_array_append_new(record_get(record, FIELD(flags)), json_string("promise-missed"));
}

static double total_of(const json_t *counts) {
    const json_t *total = json_object_get(counts, "total");
    return json_is_number(total) ? json_number_value(total) : NAN;
}

static void measure_counters(json_t *record) {
    json_t *counters = record_get(record, FIELD(counters));
    json_auto_t *per_object = json_object();
    const char *event;
    json_t *counts;
    json_object_foreach(counters, event, counts) {
        double each = total_of(counts) / record_number(record, FIELD(objects));
        json_object_set_new(per_object, event, isfinite(each) ? json_real(each) : json_null());
    }
    if (json_object_size(per_object))
        record_put(record, FIELD(per_object), json_incref(per_object));
    record_lacks(record, NEEDS_COUNTERS, "no events were counted");

    const json_t *cycles = json_object_get(counters, "cycles");
    const char *reason = json_string_value(json_object_get(cycles, "reason"));
    record_derive(
        record, FIELD(ipc), total_of(json_object_get(counters, "instructions")) / total_of(cycles),
        reason && isnan(total_of(cycles)) ? reason : "cycles and instructions were not counted");
}

/* The CPU time that others took from the trial. Mutators also wait for each other when they
 * outnumber the CPUs, and for the collector's threads. The first is subtracted. The second keeps
 * the CPUs busy with the trial's own work, so no more was lost than the CPU time it left unused.
 * fmin and fmax skip a term that is unknown. */
static double lost_s(const json_t *record, double threads, double cpus) {
    double wall_s = record_number(record, FIELD(wall_s));
    double waited_s =
        fmax(0, record_number(record, FIELD(run_delay_s)) - fmax(0, threads - cpus) * wall_s);
    double unused_s = cpus * wall_s - record_number(record, FIELD(cpu_s));
    double stolen_s =
        fmax(0, record_number(record, FIELD(steal_s)) - STEAL_TICK_S * fmin(threads, cpus));
    return fmax(0, fmin(waited_s, unused_s)) + stolen_s;
}

static void add_flags(json_t *record, json_t *flags) {
    double threads = record_number(record, FIELD(threads)),
           cpus = record_number(record, FIELD(cpus_available));
    bool collects = record_text_is(record, FIELD(gc_kind), "tracing") ||
                    record_text_is(record, FIELD(gc_kind), "counting");
    if (collects && record_number(record, FIELD(collections)) < ENOUGH_COLLECTIONS)
        json_array_append_new(flags, json_string("few-collections"));
    double tolerated_s =
        DISTURBED_SHARE * fmin(threads, cpus) * record_number(record, FIELD(wall_s));
    if (lost_s(record, threads, cpus) > fmax(tolerated_s, DISTURBED_MIN_S))
        json_array_append_new(flags, json_string("disturbed"));
    if (threads > cpus)
        json_array_append_new(flags, json_string("oversubscribed"));
}

static gboolean measure(json_t *record, const char *trial_dir, GError **error) {
    static const EventFile PAUSES = {"pauses.csv", pauses_read, measure_own_pauses,
                                     NEEDS_PAUSES | NEEDS_STALLS};
    static const EventFile LATENCY = {"latency.csv", latency_read, measure_latency, NEEDS_LATENCY};
    gboolean ok = TRUE;
    if (json_is_false(record_get(record, FIELD(pauses_observed))))
        record_lacks(record, NEEDS_PAUSES | NEEDS_STALLS,
                     "an allocator has no pauses to observe; see latency");
    else
        ok = measure_file(record, trial_dir, &PAUSES, error);
    if (record_get(record, FIELD(command)))
        record_lacks(record, NEEDS_LATENCY | NEEDS_ITERATIONS, "a command has no iterations");
    else
        ok = measure_file(record, trial_dir, &LATENCY, ok ? error : NULL) && ok;

    if (!record_get(record, FIELD(gc_time_estimated)))
        record_put(record, FIELD(gc_time_estimated), json_false());
    measure_schedule(record);
    record_derive(record, FIELD(ns_per_object),
                  record_number(record, FIELD(wall_s)) * 1e9 /
                      record_number(record, FIELD(objects)),
                  "no objects were counted");
    /* Another runtime's threads are out of our sight, unless its worker vouches for them. */
    if (!record_get(record, FIELD(mmu_upper_bound)))
        record_put(record, FIELD(mmu_upper_bound),
                   json_boolean(!runtime_find(json_string_value(record_get(record, FIELD(runtime))))
                                     ->shows_all_threads));
    drop_impossible_estimate(record);
    measure_gcr(record);
    measure_counters(record);
    measure_energy(record);
    record_explain(record, FIELD(mark_bytes_per_s), "only the pauses of C collectors tell it");
    record_explain(record, FIELD(copy_bytes_per_s), "only the pauses of C collectors tell it");
    add_flags(record, record_get(record, FIELD(flags)));
    measure_promise(record);
    record_lacks(record, NEEDS_LOG, "only a log tells it");
    record_lacks(record, NEEDS_SERVER, "there was no --load");
    record_explain(record, FIELD(turns), "it ran alone");
    record_explain(record, FIELD(turn_group), "it ran alone");
    record_explain(record, FIELD(min_heap_bytes), "only minheap measures it");
    return ok;
}

/* Puts every field of the table in its place, with the others after them. */
static void fill_in(json_t *record, const char *reason) {
    json_auto_t *ordered = json_object();
    FOR_EACH_FIELD (field) {
        if (record_get(record, field))
            json_object_del(record_get(record, FIELD(null_reasons)), field->name);
        else if (field != FIELD(reason))
            record_explain(record, field, field_is_setting(field) ? "does not apply" : reason);
        record_put(ordered, field, json_incref(record_get(record, field)));
    }
    json_object_update_missing(ordered, record);
    json_object_clear(record);
    json_object_update(record, ordered);
}

gboolean record_complete(json_t *record, const char *trial_dir, GError **error) {
    /* A copy, since the caller's may be shared between records. */
    json_t *given = record_get(record, FIELD(null_reasons));
    record_put(record, FIELD(null_reasons),
               json_is_object(given) ? json_copy(given) : json_object());
    json_t *flags = record_get(record, FIELD(command)) ? record_get(record, FIELD(flags)) : NULL;
    record_put(record, FIELD(flags), json_is_array(flags) ? json_copy(flags) : json_array());
    gboolean finished = record_text_is(record, FIELD(status), "ok");
    gboolean ok = !finished || measure(record, trial_dir, error);
    fill_in(record, finished ? "the worker did not report it" : "the trial is not ok");
    return ok;
}

void record_complete_log(json_t *record, const GArray *pauses) {
    measure_pauses(record, pauses);
    measure_gcr(record);
    record_put(record, FIELD(gc_time_estimated), json_false());
    record_put(record, FIELD(mmu_upper_bound), json_true());
    fill_in(record, "a GC log does not tell");
}
