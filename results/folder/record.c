#include "results/folder/record.h"

#include "results/base/stats.h"
#include "results/events/latency.h"
#include "results/events/mmu.h"
#include "results/events/pauses.h"
#include "results/events/promise.h"
#include "results/folder/fields.h"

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

static const char *const PAUSE_MEASURES[] = {
    "pauses",         "pause_total_ms", "pause_p50_ms", "pause_p99_ms", "pause_max_ms", "stalls",
    "stall_total_ms", "stw_wall_s",     "mmu_10ms",     "gc_time_s",    "mmu_40ms",     NULL};
static const char *const PROMISE_MEASURES[] = {
    "promised_mmu", "fallbacks", "cycle_time_s", "cycle_live_bytes", "predicted_heap_bytes", NULL};
static const char *const LATENCY_MEASURES[] = {"latency_p50_us", "latency_p99_us",
                                               "latency_p999_us", NULL};
static const char *const GCR_FORMS[] = {"gcr", "gcr_per_iteration", "reclaim_kb_per_s", NULL};

static double number(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static gboolean text_is(const json_t *record, const char *name, const char *text) {
    return g_strcmp0(json_string_value(json_object_get(record, name)), text) == 0;
}

static gboolean is_null(const json_t *record, const char *name) {
    const json_t *value = json_object_get(record, name);
    return !value || json_is_null(value);
}

/* The first reason given for a null field stands. */
static void explain(json_t *record, const char *name, const char *reason) {
    json_t *reasons = json_object_get(record, "null_reasons");
    if (is_null(record, name) && is_null(reasons, name))
        json_object_set_new(reasons, name, json_string(reason));
}

static void explain_all(json_t *record, const char *const *names, const char *reason) {
    for (; *names; names++)
        explain(record, *names, reason);
}

/* What the worker gave stands, be it a value or a reason for none: it knows what its files lack. */
static void set(json_t *record, const char *name, double value, const char *reason_if_unknown) {
    if (!is_null(record, name) || !is_null(json_object_get(record, "null_reasons"), name))
        return;
    if (!isfinite(value))
        explain(record, name, reason_if_unknown);
    else if (field_find(name)->unit == UNIT_COUNT)
        json_object_set_new(record, name, json_integer((json_int_t)value));
    else
        json_object_set_new(record, name, json_real(value));
}

static void set_mmu(json_t *record, const char *name, const GArray *pauses, double window_ms) {
    g_autofree char *reason = g_strdup_printf("the run was shorter than %g ms", window_ms);
    set(record, name,
        mmu_at(pauses, llround(number(record, "wall_s") * 1e9), llround(window_ms * 1e6)), reason);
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
    set(record, "pauses", count, NULL);
    set(record, "pause_total_ms", paused_ns / 1e6, NULL);
    set(record, "pause_p50_ms", stats_percentile(lengths_ns, count, 0.5) / 1e6, none);
    set(record, "pause_p99_ms", stats_percentile(lengths_ns, count, 0.99) / 1e6, none);
    set(record, "pause_max_ms", stats_percentile(lengths_ns, count, 1) / 1e6, none);
    set(record, "stalls", pauses->len - count, NULL);
    set(record, "stall_total_ms", stalled_ns / 1e6, NULL);
    set(record, "stw_wall_s", (double)pauses_world_stopped_ns(pauses) / 1e9, NULL);
    set(record, "gc_time_s", (double)pauses_covered_ns(pauses) / 1e9, NULL);

    double wall_s = number(record, "wall_s");
    if (!isfinite(wall_s))
        return;
    set_mmu(record, "mmu_10ms", pauses, 10);
    set_mmu(record, "mmu_40ms", pauses, 40);
    if (number(record, "promised_window_ms") > 0)
        set_mmu(record, "promised_mmu", pauses, number(record, "promised_window_ms"));
}

static void measure_latency(json_t *record, const GArray *buckets) {
    static const double SHARES[] = {0.5, 0.99, 0.999};
    double longest_us = number(record, "latency_max_us");
    for (size_t i = 0; i < G_N_ELEMENTS(SHARES); i++) {
        /* The last bucket's upper bound can lie past the longest sample. */
        double bound_us = latency_percentile_ns(buckets, SHARES[i]) / 1e3;
        set(record, LATENCY_MEASURES[i], bound_us > longest_us ? longest_us : bound_us,
            "there was no latency sample");
    }
}

typedef struct {
    const char *file;
    GArray *(*read)(const char *path, GError **error);
    void (*measure)(json_t *record, const GArray *rows);
    const char *const *measures;
} EventFile;

static gboolean measure_file(json_t *record, const char *trial_dir, const EventFile *source,
                             GError **error) {
    g_autofree char *path = trial_dir ? g_build_filename(trial_dir, source->file, NULL) : NULL;
    g_autoptr(GArray) rows = path ? source->read(path, error) : NULL;
    if (rows)
        source->measure(record, rows);
    else
        explain_all(record, source->measures,
                    path ? "the trial's events could not be read" : "no events were kept");
    return rows || !path;
}

/* One preempted sample, scaled up, can come to more than the whole run. */
static void drop_impossible_estimate(json_t *record) {
    static const char *const ESTIMATES[] = {"gc_time_s", "gc_work_s", NULL};
    if (!json_is_true(json_object_get(record, "gc_time_estimated")) ||
        !(number(record, "gc_time_s") > number(record, "wall_s")))
        return;
    const char *reason = "a disturbed sample put the time spent releasing above the wall time";
    for (const char *const *name = ESTIMATES; *name; name++)
        json_object_del(record, *name);
    explain_all(record, ESTIMATES, reason);
    explain_all(record, GCR_FORMS, reason);
}

static void measure_gcr(json_t *record) {
    double collected_kb = number(record, "collected_bytes") / KB;
    double gc_time_s = number(record, "gc_time_s");
    gboolean estimated = json_is_true(json_object_get(record, "gc_time_estimated"));
    if (!estimated && number(record, "collections") == 0) {
        explain_all(record, GCR_FORMS, "there was no collection");
    } else if (gc_time_s == 0) {
        explain_all(record, GCR_FORMS, "no time was spent reclaiming");
    } else {
        double rate = collected_kb / gc_time_s, iterations = number(record, "iterations");
        const char *unknown = "the bytes collected, the GC time or the iterations are unknown";
        set(record, "reclaim_kb_per_s", rate, unknown);
        set(record, "gcr", rate * iterations, unknown);
        set(record, "gcr_per_iteration", rate / iterations, unknown);
    }
}

static void measure_schedule(json_t *record) {
    if (!is_null(record, "rate") || !is_null(record, "percentile"))
        explain(record, "ns_per_object", "the rate sets the wall time");
    explain(record, "deadline_misses", "there was no --deadline");
    set(record, "deadline_miss_share",
        number(record, "deadline_misses") / number(record, "iterations"),
        "there was no --deadline");
    explain(record, "max_rate", "only --rate max measures it");
}

static void measure_promise(json_t *record) {
    double utilization = number(record, "promised_utilization");
    if (isnan(utilization)) {
        explain_all(record, PROMISE_MEASURES, "the collector makes no real-time promise");
        return;
    }
    double running_s = number(record, "wall_s") - number(record, "gc_time_s");
    set(record, "predicted_heap_bytes",
        round(promise_heap_bytes(number(record, "cycle_live_bytes"), number(record, "cycle_time_s"),
                                 number(record, "allocated_bytes") / running_s, utilization)),
        "no cycle was finished");
    if (promise_is_missed(number(record, "fallbacks"), number(record, "promised_mmu"), utilization))
        json_array_append_new(json_object_get(record, "flags"), json_string("promise-missed"));
}

static void measure_counters(json_t *record) {
    json_t *counters = json_object_get(record, "counters");
    double objects = number(record, "objects");
    json_auto_t *per_object = json_object();
    const char *event;
    json_t *counts;
    json_object_foreach(counters, event, counts) {
        double each = number(counts, "total") / objects;
        json_object_set_new(per_object, event, isfinite(each) ? json_real(each) : json_null());
    }
    if (json_object_size(per_object))
        json_object_set(record, "per_object", per_object);
    explain_all(record, (const char *[]){"counters", "counters_by_thread", "per_object", NULL},
                "no events were counted");

    const json_t *cycles = json_object_get(counters, "cycles");
    const char *reason = json_string_value(json_object_get(cycles, "reason"));
    set(record, "ipc",
        number(json_object_get(counters, "instructions"), "total") / number(cycles, "total"),
        reason && is_null(cycles, "total") ? reason : "cycles and instructions were not counted");
}

/* The CPU time that others took from the trial. Mutators also wait for each other when they
 * outnumber the CPUs, and for the collector's threads. The first is subtracted. The second keeps
 * the CPUs busy with the trial's own work, so no more was lost than the CPU time it left unused.
 * fmin and fmax skip a term that is unknown. */
static double lost_s(const json_t *record, double threads, double cpus) {
    double wall_s = number(record, "wall_s");
    double waited_s = fmax(0, number(record, "run_delay_s") - fmax(0, threads - cpus) * wall_s);
    double unused_s = cpus * wall_s - number(record, "cpu_s");
    double stolen_s = fmax(0, number(record, "steal_s") - STEAL_TICK_S * fmin(threads, cpus));
    return fmax(0, fmin(waited_s, unused_s)) + stolen_s;
}

static void add_flags(json_t *record, json_t *flags) {
    double threads = number(record, "threads"), cpus = number(record, "cpus_available");
    bool collects = text_is(record, "gc_kind", "tracing") || text_is(record, "gc_kind", "counting");
    if (collects && number(record, "collections") < ENOUGH_COLLECTIONS)
        json_array_append_new(flags, json_string("few-collections"));
    double tolerated_s = DISTURBED_SHARE * fmin(threads, cpus) * number(record, "wall_s");
    if (lost_s(record, threads, cpus) > fmax(tolerated_s, DISTURBED_MIN_S))
        json_array_append_new(flags, json_string("disturbed"));
    if (threads > cpus)
        json_array_append_new(flags, json_string("oversubscribed"));
}

static gboolean measure(json_t *record, const char *trial_dir, GError **error) {
    static const EventFile PAUSES = {"pauses.csv", pauses_read, measure_pauses, PAUSE_MEASURES};
    static const EventFile LATENCY = {"latency.csv", latency_read, measure_latency,
                                      LATENCY_MEASURES};
    gboolean ok = TRUE;
    if (json_is_false(json_object_get(record, "pauses_observed")))
        explain_all(record, PAUSE_MEASURES, "an allocator has no pauses to observe; see latency");
    else
        ok = measure_file(record, trial_dir, &PAUSES, error);
    ok = measure_file(record, trial_dir, &LATENCY, ok ? error : NULL) && ok;

    if (is_null(record, "gc_time_estimated"))
        json_object_set_new(record, "gc_time_estimated", json_false());
    measure_schedule(record);
    set(record, "ns_per_object", number(record, "wall_s") * 1e9 / number(record, "objects"),
        "no objects were counted");
    /* Another runtime's threads are out of our sight, unless its worker vouches for them. */
    if (is_null(record, "mmu_upper_bound"))
        json_object_set_new(record, "mmu_upper_bound",
                            json_boolean(!text_is(record, "runtime", "c")));
    drop_impossible_estimate(record);
    measure_gcr(record);
    measure_counters(record);
    add_flags(record, json_object_get(record, "flags"));
    measure_promise(record);
    explain(record, "min_heap_bytes", "only minheap measures it");
    return ok;
}

/* Puts every field of the table in its place, with the others after them. */
static void fill_in(json_t *record, const char *reason) {
    json_auto_t *ordered = json_object();
    json_t *reasons = json_object_get(record, "null_reasons");
    for (const Field *field = FIELDS; field < FIELDS + FIELD_COUNT; field++) {
        gboolean null = is_null(record, field->name);
        if (!null)
            json_object_del(reasons, field->name);
        else if (strcmp(field->name, "reason") != 0)
            explain(record, field->name, field_is_setting(field) ? "does not apply" : reason);
        json_object_set(ordered, field->name,
                        null ? json_null() : json_object_get(record, field->name));
    }
    json_object_update_missing(ordered, record);
    json_object_clear(record);
    json_object_update(record, ordered);
}

gboolean record_complete(json_t *record, const char *trial_dir, GError **error) {
    /* A copy, since the caller's may be shared between records. */
    json_t *given = json_object_get(record, "null_reasons");
    json_object_set_new(record, "null_reasons",
                        json_is_object(given) ? json_copy(given) : json_object());
    json_object_set_new(record, "flags", json_array());
    gboolean finished = text_is(record, "status", "ok");
    gboolean ok = !finished || measure(record, trial_dir, error);
    fill_in(record, finished ? "the worker did not report it" : "the trial is not ok");
    return ok;
}

void record_complete_log(json_t *record, const GArray *pauses) {
    measure_pauses(record, pauses);
    measure_gcr(record);
    json_object_set_new(record, "gc_time_estimated", json_false());
    json_object_set_new(record, "mmu_upper_bound", json_true());
    fill_in(record, "a GC log does not tell");
}
