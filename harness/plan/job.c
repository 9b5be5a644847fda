#include "harness/plan/job.h"

#include <inttypes.h>
#include <math.h>

#include "results/base/json_text.h"
#include "results/base/stats.h"

/* For estimates only. */
#define LAUNCH_S 0.01
#define PRETOUCH_S_PER_BYTE (0.0007 / (1 << 20))

enum { LEAST_TIMEOUT_S = 300, TIMEOUT_PER_ESTIMATE = 100, INSTRUMENTED_SLOWDOWN = 10 };
enum { TRIALS_PER_RATE_SEARCH = 12 };

static uint64_t number(const Job *job, OptionId id) {
    return section_number(job->point.section, id);
}

GPtrArray *point_work_arguments(const MatrixPoint *point) {
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    arguments_extend(arguments, point->workload->arguments);
    arguments_add(arguments, "threads=%u", point->threads);
    arguments_add(arguments, "scaling=%s", point->scaling);
    if (point->structure) {
        arguments_add(arguments, "structure=%s", point->structure);
        arguments_add(arguments, "items=%" PRIu64, point->items);
    }
    if (point->count)
        arguments_add(arguments, "count=%" PRIu64, point->count);
    if (point->live)
        arguments_add(arguments, "live=%" PRIu64, point->live->number);
    const OptionValue *warmup = section_value(point->section, OPTION_WARMUP);
    if (warmup)
        arguments_add(arguments, "warmup=%" PRIu64, warmup->number);
    return arguments;
}

static char *cpu_argument(const char *key, const unsigned *cpus, unsigned count) {
    GString *text = g_string_new(key);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%c%u", i ? ',' : '=', cpus[i]);
    return g_string_free(text, FALSE);
}

void job_add_placement(const Job *job, GPtrArray *arguments) {
    const placement *placed = job->placed;
    arguments_add(arguments, "spares=%u", job->point.gc_cpus);
    if (placed->pinned)
        g_ptr_array_add(arguments, cpu_argument("cpus", placed->cpus, placed->threads));
    if (placed->pinned && placed->spares)
        g_ptr_array_add(arguments, cpu_argument("spare_cpus", placed->spare_cpus, placed->spares));
}

char *job_work_key(const Job *job) {
    g_autoptr(GPtrArray) arguments = point_work_arguments(&job->point);
    arguments_add(arguments, "seed=%" PRIu64, number(job, OPTION_SEED));
    g_ptr_array_add(arguments, NULL);
    return g_strjoinv("\n", (char **)arguments->pdata);
}

guint job_least_trials(const Job *job) {
    if (job->skip_reason)
        return 1;
    return job->reps == REPS_AUTO ? STATS_MIN_VALUES : job->reps;
}

char *job_trial_id(const Job *job, guint rep) {
    return g_strdup_printf("%04u-%u", job->number, rep);
}

/* The settings that a worker fills in: from its answer, or failing that as they were asked for. */

static json_t *sized(const Job *job, const char *key, bool given, uint64_t asked) {
    json_t *resolved = json_object_get(job->size, key);
    if (resolved)
        return json_incref(resolved);
    return given ? json_integer((json_int_t)asked) : json_null();
}

static json_t *count_of(const Job *job) {
    return sized(job, "count", job->point.count != 0, job->point.count);
}

static json_t *live_of(const Job *job) {
    const OptionValue *live = job->point.live;
    return sized(job, "live_bytes", live != NULL, live ? live->number : 0);
}

static json_t *warmup_of(const Job *job) {
    bool given = job->point.section->settings[OPTION_WARMUP] != NULL;
    return sized(job, "warmup", given, number(job, OPTION_WARMUP));
}

uint64_t job_deadline_ns(const Job *job) {
    return (uint64_t)MAX(llround(job->point.deadline_s * 1e9), 1);
}

static double percentile_of(const Job *job) {
    return section_value(job->point.section, OPTION_PERCENTILE)->percent;
}

static void put(json_t *record, const char *key, json_t *value) {
    json_object_set_new(record, key, value ? value : json_null());
}

static void put_count(json_t *record, const char *key, uint64_t count) {
    put(record, key, json_integer((json_int_t)count));
}

static void put_member(json_t *record, const char *key, const json_t *object, const char *member) {
    put(record, key, json_incref(json_object_get(object, member)));
}

static void put_work(json_t *record, const Job *job) {
    const MatrixPoint *point = &job->point;
    const json_t *workload =
        worker_workload(point->gc->offer->worker, point->workload->offer->name);
    put(record, "workload", json_string(point->workload->text));
    put_member(record, "workload_version", workload, "version");
    put_member(record, "workload_options", job->size, "workload_options");
    put(record, "structure", json_from_text(point->structure));
    put(record, "items", point->structure ? json_integer((json_int_t)point->items) : NULL);
    put_count(record, "threads", point->threads);
    put(record, "threads_spec",
        point->threads_word ? json_string(point->threads_word)
                            : json_sprintf("%u", point->threads));
    put(record, "scaling", json_string(point->scaling));
    put(record, "count", count_of(job));
    put(record, "live_bytes", live_of(job));
    put(record, "warmup", warmup_of(job));
    put(record, "pin", json_string(job->pin));
    put_count(record, "gc_cpus", point->gc_cpus);
    put(record, "gc_cpus_spec",
        point->all_gc_cpus ? json_string("all") : json_sprintf("%u", point->gc_cpus));
    put(record, "cpus_available", job->cpus_available ? json_integer(job->cpus_available) : NULL);
    put(record, "rate",
        point->rate && !point->searches_rate ? json_integer((json_int_t)point->rate) : NULL);
    put(record, "deadline_ms",
        point->deadline_s > 0 ? json_real((double)job_deadline_ns(job) / 1e6) : NULL);
    put(record, "percentile", point->searches_rate ? json_real(percentile_of(job)) : NULL);
}

json_t *job_record(const Job *job, guint rep) {
    const Offer *gc = job->point.gc->offer;
    g_autofree char *id = job_trial_id(job, rep);
    json_t *record = json_pack("{s:s}", "id", id);
    put_count(record, "rep", rep);
    put_count(record, "seed", number(job, OPTION_SEED));
    put_work(record, job);
    put(record, "gc", json_string(job->point.gc->text));
    put_member(record, "gc_kind", gc->description, "kind");
    put_member(record, "runtime", gc->worker->description, "runtime");
    put(record, "heap_spec", json_from_text(job->heap_spec));
    put(record, "heap_bytes",
        job->heap_max_bytes ? json_integer((json_int_t)job->heap_max_bytes) : NULL);
    put(record, "peak_live_bytes",
        job->peak_live_bytes ? json_integer((json_int_t)job->peak_live_bytes) : NULL);
    put(record, "pretouch", json_boolean(number(job, OPTION_PRETOUCH)));
    put(record, "verify", json_boolean(number(job, OPTION_VERIFY)));
    put_count(record, "stress", number(job, OPTION_STRESS));
    return record;
}

static void append_size(GString *title, const char *prefix, uint64_t bytes) {
    g_autofree char *size = value_format_size(bytes);
    g_string_append_printf(title, "%s%s", prefix, size);
}

static void append_work(GString *title, const Job *job) {
    const MatrixPoint *point = &job->point;
    g_string_append(title, point->workload->text);
    if (point->structure)
        g_string_append_printf(title, " %s of %" PRIu64, point->structure, point->items);
    g_string_append_printf(title, ", %u thread%s", point->threads, point->threads > 1 ? "s" : "");
    if (point->threads_word)
        g_string_append_printf(title, " (%s)", point->threads_word);
    if (g_str_equal(point->scaling, "weak"))
        g_string_append(title, ", weak");
    g_autoptr(json_t) count = count_of(job), live = live_of(job);
    if (json_is_integer(count))
        g_string_append_printf(title, ", count %lld", json_integer_value(count));
    if (json_integer_value(live) > 0)
        append_size(title, ", live ", (uint64_t)json_integer_value(live));
}

static void append_pace(GString *title, const Job *job) {
    const MatrixPoint *point = &job->point;
    if (point->searches_rate)
        g_string_append_printf(title, ", rate max for p%g", percentile_of(job));
    else if (point->rate)
        g_string_append_printf(title, ", rate %" PRIu64, point->rate);
    g_autofree char *deadline = value_format_time(point->deadline_s);
    if (point->deadline_s > 0)
        g_string_append_printf(title, ", deadline %s", deadline);
}

char *job_title(const Job *job) {
    const MatrixPoint *point = &job->point;
    GString *title = g_string_new(point->gc->text);
    g_string_append(title, " on ");
    append_work(title, job);
    append_pace(title, job);
    if (job->heap_spec)
        g_string_append_printf(title, ", heap %s", job->heap_spec);
    if (point->heap && point->heap->multiple > 0 && job->heap_max_bytes)
        g_string_append_printf(title, " (%.1fM)", (double)job->heap_max_bytes / (1 << 20));
    if (!g_str_equal(job->pin, run_options[OPTION_PIN].fallback))
        g_string_append_printf(title, ", pin %s", job->pin);
    if (point->gc_cpus || point->all_gc_cpus)
        g_string_append_printf(title, ", gc-cpus %u%s", point->gc_cpus,
                               point->all_gc_cpus ? " (all)" : "");
    if (!number(job, OPTION_PRETOUCH))
        g_string_append(title, ", pretouch off");
    if (number(job, OPTION_VERIFY))
        g_string_append(title, ", verify");
    if (number(job, OPTION_STRESS))
        append_size(title, ", stress ", number(job, OPTION_STRESS));
    return g_string_free(title, FALSE);
}

char *job_identity(const Job *job) {
    g_autofree char *title = job_title(job);
    g_autoptr(json_t) warmup = warmup_of(job);
    return g_strdup_printf("%s, warmup %lld, seed %" PRIu64, title, json_integer_value(warmup),
                           number(job, OPTION_SEED));
}

double job_work_estimate_s(const Job *job) {
    unsigned parallel = MAX(1, MIN(job->point.threads, job->cpus_available));
    return LAUNCH_S + json_number_value(json_object_get(job->size, "nominal_s")) / parallel;
}

double job_trial_estimate_s(const Job *job) {
    if (job->skip_reason)
        return 0;
    bool touched = number(job, OPTION_PRETOUCH) && job->heap_min_bytes == job->heap_max_bytes;
    bool instrumented = number(job, OPTION_VERIFY) || number(job, OPTION_STRESS);
    double work_s = job_work_estimate_s(job) * (instrumented ? INSTRUMENTED_SLOWDOWN : 1);
    double set_up_s = json_number_value(json_object_get(job->size, "startup_s")) +
                      (touched ? (double)job->heap_max_bytes * PRETOUCH_S_PER_BYTE : 0);
    if (job->point.rate)
        return set_up_s +
               fmax(work_s, (double)member_count(job->size, "count") / (double)job->point.rate);
    return (set_up_s + work_s) * (job->point.searches_rate ? TRIALS_PER_RATE_SEARCH : 1);
}

double job_default_timeout_s(const Job *job) {
    const double year_s = 365 * 24 * 3600;
    return CLAMP(TIMEOUT_PER_ESTIMATE * job_trial_estimate_s(job), LEAST_TIMEOUT_S, year_s);
}

double job_timeout_s(const Job *job) {
    const OptionValue *given = section_value(job->point.section, OPTION_TIMEOUT);
    return given ? given->seconds : job_default_timeout_s(job);
}
