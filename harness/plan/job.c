#include "harness/plan/job.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/environment.h"
#include "results/base/json_text.h"
#include "results/base/stats.h"
#include "results/folder/record.h"
#include "results/folder/title.h"

/* For estimates only. */
#define LAUNCH_S 0.01
#define PRETOUCH_S_PER_BYTE (0.0007 / (1 << 20))

enum { LEAST_TIMEOUT_S = 300, TIMEOUT_PER_ESTIMATE = 100, INSTRUMENTED_SLOWDOWN = 10 };
enum { TRIALS_PER_RATE_SEARCH = 12 };

static uint64_t number(const Job *job, OptionId id) {
    return section_number(job->point.section, id);
}

/* Whether the point has a value on this axis that goes to the worker and the record as it is. */
static bool is_plain(const MatrixPoint *point, AxisId axis) {
    return point->values[axis].from && !run_options[axis_option(axis)].is_planned;
}

static json_t *plain_value(const MatrixPoint *point, AxisId axis) {
    AxisValue value = point->values[axis];
    if (AXES[axis]->unit == UNIT_TEXT)
        return json_string(value.word ?: value.from->text);
    return AXES[axis]->unit == UNIT_FLAG ? json_boolean(value.number)
                                         : json_integer((json_int_t)value.number);
}

void point_add_arguments(const MatrixPoint *point, Role role, GPtrArray *arguments) {
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++) {
        AxisValue value = point->values[axis];
        if (!is_plain(point, axis) || AXES[axis]->role != role)
            continue;
        if (AXES[axis]->unit == UNIT_TEXT)
            arguments_add(arguments, "%s=%s", AXES[axis]->option, value.word ?: value.from->text);
        else
            arguments_add(arguments, "%s=%" PRIu64, AXES[axis]->option, value.number);
    }
}

GPtrArray *point_work_arguments(const MatrixPoint *point) {
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    arguments_extend(arguments, point->workload->arguments);
    arguments_add(arguments, "threads=%u", point->threads);
    if (point->structure)
        arguments_add(arguments, "structure=%s", point->structure);
    point_add_arguments(point, ROLE_WORK, arguments);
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

bool job_has_pages(const Job *job, const char *word) {
    return g_strcmp0(job->point.values[AXIS_huge_pages].word, word) == 0;
}

/* The worker of a command sets the variables for that alone, so --prepare and --load lack them. */
GStrv job_environment(const Job *job) {
    const Choice *gc = job->point.gc;
    if (point_is_command(&job->point))
        return NULL;
    GStrv environment = g_get_environ();
    for (guint i = 0; i < gc->variables->len; i++)
        environment = environment_put(environment, gc->variables->pdata[i]);
    return job_has_pages(job, "on") ? environment_ask_for_huge_pages(environment, gc->offer->name)
                                    : environment;
}

bool job_has_checksum(const Job *job) {
    return !point_is_command(&job->point) || number(job, OPTION_SAME_OUTPUT);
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

uint64_t job_deadline_ns(const Job *job) {
    return (uint64_t)MAX(llround(job->point.deadline_s * 1e9), 1);
}

static void put_count(json_t *record, const Field *field, uint64_t count) {
    record_put(record, field, json_integer((json_int_t)count));
}

static void put_unless_zero(json_t *record, const Field *field, uint64_t count) {
    record_put(record, field, count ? json_integer((json_int_t)count) : NULL);
}

static void put_member(json_t *record, const Field *field, const json_t *object, const char *key) {
    if (json_object_get(object, key))
        record_put(record, field, json_incref(json_object_get(object, key)));
}

static void put_cpus(json_t *record, const Field *axis, unsigned count, const MatrixPoint *point) {
    const char *word = point->values[axis->axis].word;
    put_count(record, axis, count);
    record_put(record, axis->request, word ? json_string(word) : json_sprintf("%u", count));
}

static void put_work(json_t *record, const Job *job) {
    const MatrixPoint *point = &job->point;
    record_put(record, FIELD(workload), json_string(point->workload->text));
    put_member(record, FIELD(workload_version),
               worker_workload(point->worker, point->workload->offer->name), "version");
    record_put(record, FIELD(input), json_from_text(section_text(point->section, OPTION_INPUT)));
    record_put(record, FIELD(prepare),
               json_from_text(section_text(point->section, OPTION_PREPARE)));
    record_put(record, FIELD(load), json_from_text(section_text(point->section, OPTION_LOAD)));
    record_put(record, FIELD(huge_pages), json_from_text(point->values[AXIS_huge_pages].word));
    record_put(record, FIELD(structure), json_from_text(point->structure));
    put_cpus(record, FIELD(threads), point->threads, point);
    put_cpus(record, FIELD(gc_cpus), point->gc_cpus, point);
    record_put(record, FIELD(pin), json_string(job->pin));
    put_unless_zero(record, FIELD(cpus_available), job->cpus_available);
    put_unless_zero(record, FIELD(rate), point->searches_rate ? 0 : point->rate);
    record_put(record, FIELD(deadline_ms),
               point->deadline_s > 0 ? json_real((double)job_deadline_ns(job) / 1e6) : NULL);
    record_put(record, FIELD(percentile),
               point->searches_rate
                   ? json_real(section_value(point->section, OPTION_PERCENTILE)->percent)
                   : NULL);
    if (point->section->settings[OPTION_WARMUP])
        put_count(record, FIELD(warmup), number(job, OPTION_WARMUP));
    /* The worker has filled in the defaults of these. */
    static const Field *const SIZED[] = {FIELD(workload_options), FIELD(count), FIELD(live_bytes),
                                         FIELD(warmup), FIELD(command)};
    for (size_t i = 0; i < G_N_ELEMENTS(SIZED); i++)
        put_member(record, SIZED[i], job->size, SIZED[i]->name);
}

json_t *job_record(const Job *job, guint rep) {
    const Offer *gc = job->point.gc->offer;
    g_autofree char *id = job_trial_id(job, rep);
    json_t *record = json_pack("{s:s}", "id", id);
    put_count(record, FIELD(rep), rep);
    put_count(record, FIELD(seed), number(job, OPTION_SEED));
    for (AxisId axis = 0; axis < AXIS_TOTAL; axis++)
        record_put(record, AXES[axis],
                   is_plain(&job->point, axis) ? plain_value(&job->point, axis) : NULL);
    put_work(record, job);
    record_put(record, FIELD(gc), json_string(job->point.gc->text));
    put_member(record, FIELD(gc_kind), gc->description, "kind");
    record_put(record, FIELD(runtime), *offer_runtime(gc) ? json_string(offer_runtime(gc)) : NULL);
    record_put(record, FIELD(heap_spec), json_from_text(job->heap_spec));
    put_unless_zero(record, FIELD(heap_bytes), job->heap_max_bytes);
    put_unless_zero(record, FIELD(peak_live_bytes), job->peak_live_bytes);
    if (!point_is_command(&job->point))
        record_put(record, FIELD(pretouch), json_boolean(number(job, OPTION_PRETOUCH)));
    record_put(record, FIELD(verify), json_boolean(number(job, OPTION_VERIFY)));
    put_count(record, FIELD(stress), number(job, OPTION_STRESS));
    return record;
}

static bool is_usual(json_t *const *values, AxisId axis) {
    const char *text = json_string_value(values[AXES[axis] - FIELDS]);
    return title_can_omit(values, AXES[axis]) ||
           (axis != AXIS_heap_spec && text &&
            g_strcmp0(text, run_options[axis_option(axis)].fallback) == 0);
}

static char *title_of(const Job *job, const json_t *record) {
    /* The title's first words name the first four. */
    static const guint FIRST[] = {AXIS_gc,      AXIS_workload,    AXIS_structure, AXIS_items,
                                  AXIS_threads, AXIS_scaling,     AXIS_count,     AXIS_live_bytes,
                                  AXIS_rate,    AXIS_deadline_ms, AXIS_heap_spec};
    const MatrixPoint *point = &job->point;
    json_t *values[FIELD_COUNT];
    FOR_EACH_FIELD (field)
        values[field - FIELDS] = record_get(record, field);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s on %s", point->gc->text, point->workload->text);
    if (point->structure)
        g_string_append_printf(title, " %s of %" PRIu64, point->structure,
                               point->values[AXIS_items].number);
    guint order[AXIS_TOTAL];
    title_order(FIRST, G_N_ELEMENTS(FIRST), order, AXIS_TOTAL);
    for (guint i = 4; i < AXIS_TOTAL; i++) {
        if (!is_usual(values, order[i]))
            title_append(title, values, AXES[order[i]], WORDING_FLAGS);
        if (order[i] == AXIS_heap_spec && point->heap && point->heap->multiple > 0 &&
            job->heap_max_bytes)
            g_string_append_printf(title, " (%.1fM)", (double)job->heap_max_bytes / (1 << 20));
    }
    title_append(title, values, FIELD(input), WORDING_FLAGS);
    title_append(title, values, FIELD(prepare), WORDING_FLAGS);
    title_append(title, values, FIELD(load), WORDING_FLAGS);
    if (!number(job, OPTION_PRETOUCH))
        title_append(title, values, FIELD(pretouch), WORDING_FLAGS);
    if (number(job, OPTION_VERIFY))
        title_append(title, values, FIELD(verify), WORDING_FLAGS);
    if (number(job, OPTION_STRESS))
        title_append(title, values, FIELD(stress), WORDING_FLAGS);
    return g_string_free(title, FALSE);
}

char *job_title(const Job *job) {
    g_autoptr(json_t) record = job_record(job, 1);
    return title_of(job, record);
}

char *job_identity(const Job *job) {
    g_autoptr(json_t) record = job_record(job, 1);
    g_autofree char *title = title_of(job, record);
    return g_strdup_printf("%s, warmup %lld, seed %" PRIu64, title,
                           json_integer_value(record_get(record, FIELD(warmup))),
                           number(job, OPTION_SEED));
}

uint64_t job_memory_bytes(const Job *job) {
    const char *kind = member_text(job->point.gc->offer->description, "kind");
    return job->point.heap ? job->heap_min_bytes
                           : member_count(json_object_get(job->size, "memory_bytes"), kind);
}

double job_work_estimate_s(const Job *job) {
    unsigned parallel =
        point_is_command(&job->point) ? 1 : MAX(1, MIN(job->point.threads, job->cpus_available));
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
