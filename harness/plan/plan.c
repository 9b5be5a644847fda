#include "harness/plan/plan.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/environment.h"
#include "harness/plan/groups.h"
#include "harness/plan/heap_size.h"
#include "harness/plan/ignored.h"
#include "platforms/huge_pages.h"
#include "platforms/probes/readings.h"
#include "results/base/stats.h"
#include "results/base/text.h"

#define HEAP_FLOOR_BYTES_PER_THREAD (UINT64_C(4) << 20)

typedef struct {
    Plan *plan;
    Workers *workers;
    const topology *machine;
    PlanPurpose purpose;
    bool dry_run;
    GHashTable *by_identity; /* Job */
    GHashTable *noted;
    Ignored *ignored;
    uint64_t available_bytes;
} Planner;

/* Takes `text`, and returns a copy that lives as long as the plan. */
static const char *keep(Plan *plan, char *text) {
    const char *kept = g_string_chunk_insert_const(plan->strings, text);
    g_free(text);
    return kept;
}

static void note(Planner *planner, char *text) {
    gpointer kept = (gpointer)keep(planner->plan, text);
    if (g_hash_table_add(planner->noted, kept))
        g_ptr_array_add(planner->plan->notes, kept);
}

static void skip(Planner *planner, Job *job, const char *subject, const char *reason) {
    if (job->skip_reason)
        return;
    job->skip_reason = keep(planner->plan, g_strdup(reason));
    note(planner, g_strdup_printf("skipping %s: %s", subject, reason));
}

/* A check that crashes decides nothing: the trial will crash too, and be recorded. */
static bool check_collector(Planner *planner, Job *job, GError **error) {
    const Choice *gc = job->point.gc;
    const json_t *check = job->check =
        workers_query(planner->workers, job->point.worker, "check", gc->arguments, error);
    if (check && answer_is(check, "refused"))
        return value_error(error, "%s: %s", gc->text, member_text(check, "reason"));
    if (check && answer_is(check, "skipped"))
        skip(planner, job, gc->text, member_text(check, "reason"));
    if (planner->purpose == PLAN_SEARCH && !job->point.heap)
        skip(planner, job, gc->text, "it has no heap limit to search for");
    if (section_number(job->point.section, OPTION_KEEP_PROMISE) &&
        !json_is_true(json_object_get(gc->offer->description, "real_time")))
        skip(planner, job, gc->text, "it makes no real-time promise to keep");
    if (job_has_pages(job, "on") && !huge_pages_serve_private_memory())
        skip(planner, job, "huge pages on", "they are disabled, in " HUGE_PAGES_FOLDER "/enabled");
    return check != NULL;
}

static bool size_work(Planner *planner, Job *job, GError **error) {
    const MatrixPoint *point = &job->point;
    const Worker *worker = point->worker;
    if (!point_is_command(point) && !worker_workload(worker, point->workload->offer->name)) {
        g_autofree char *reason =
            worker == (planner->workers->command ? planner->workers->command->worker : NULL)
                ? g_strdup("it is for a command, which goes after --")
                : g_strdup_printf("its worker has no workload %s", point->workload->offer->name);
        skip(planner, job, point->gc->text, reason);
        return true;
    }
    g_autoptr(GPtrArray) arguments = point_work_arguments(point);
    job->size = workers_query(planner->workers, worker, "size", arguments, error);
    if (!job->size)
        return false;
    if (answer_is(job->size, "refused"))
        return value_error(error, "%s: %s", point->workload->text,
                           member_text(job->size, "reason"));
    if (answer_is(job->size, "skipped")) {
        skip(planner, job, point->workload->text, member_text(job->size, "reason"));
    } else if (!answer_is(job->size, "ok")) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot size %s: %s",
                    point->workload->text, member_text(job->size, "reason"));
        return false;
    }
    const Setting *const *settings = point->section->settings;
    if (planner->purpose == PLAN_MEASURE && !settings[OPTION_RATE] && !settings[OPTION_DEADLINE])
        job->point.rate = member_count(job->size, "rate");
    return true;
}

static char *pin_name(const MatrixPoint *point) {
    if (!point->cpus)
        return g_strdup(point->values[AXIS_pin].word);
    GString *name = g_string_new("cpus");
    for (guint i = 0; i < point->cpus->len; i++)
        g_string_append_printf(name, "%c%u", i ? ',' : ':',
                               g_array_index(point->cpus, unsigned, i));
    return g_string_free(name, FALSE);
}

static unsigned count_cpus(const placement *placed, const topology *machine) {
    if (!placed->pinned)
        return topology_cpu_count(machine);
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_int_hash, g_int_equal);
    for (unsigned i = 0; i < placed->threads; i++)
        g_hash_table_add(distinct, &placed->cpus[i]);
    return g_hash_table_size(distinct) + placed->spares;
}

/* Threads that are not pinned are taken to stay by one cache. */
static uint64_t sum_caches(const placement *placed, const topology *machine) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t bytes = 0;
    for (unsigned i = 0; placed->pinned && i < placed->threads; i++) {
        const topology_cpu *cpu = topology_find_cpu(machine, placed->cpus[i]);
        bytes += g_hash_table_add(seen, GUINT_TO_POINTER(cpu->cache)) ? cpu->cache_bytes : 0;
    }
    return placed->pinned ? bytes : topology_cpus(machine)->cache_bytes;
}

static const placement *find_placement(Planner *planner, const Job *job, unsigned threads,
                                       unsigned spares) {
    const MatrixPoint *point = &job->point;
    Plan *plan = planner->plan;
    const char *key = keep(plan, g_strdup_printf("%s %u %u", job->pin, threads, spares));
    placement *placed = g_hash_table_lookup(plan->placements, key);
    if (!placed) {
        placed = !point->cpus ? placement_by_policy(planner->machine,
                                                    (pin_policy)point->values[AXIS_pin].number,
                                                    threads, spares)
                              : placement_by_list(planner->machine, point->cpus, threads, spares);
        g_hash_table_insert(plan->placements, (gpointer)key, placed);
    }
    return placed;
}

/* How many of the CPUs that its placement could use the job's mutators leave free. */
static unsigned count_free_cpus(Planner *planner, const Job *job) {
    const GArray *listed = job->point.cpus;
    const placement *every = find_placement(
        planner, job, listed ? listed->len : topology_cpu_count(planner->machine), 0);
    const placement *own = find_placement(planner, job, job->point.threads, 0);
    if (own->skip_reason)
        return 0;
    unsigned cpus = count_cpus(every, planner->machine);
    unsigned taken = own->pinned ? count_cpus(own, planner->machine) : MIN(cpus, own->threads);
    return MIN(cpus - taken, VALUE_MAX_THREADS);
}

static void place(Planner *planner, Job *job) {
    const MatrixPoint *point = &job->point;
    job->pin = keep(planner->plan, pin_name(point));
    if (point->values[AXIS_gc_cpus].word)
        job->point.gc_cpus = count_free_cpus(planner, job);
    const placement *placed = job->placed =
        find_placement(planner, job, point->threads, point->gc_cpus);
    if (placed->skip_reason) {
        g_autofree char *subject = g_strconcat("pin ", job->pin, NULL);
        skip(planner, job, subject, placed->skip_reason);
        return;
    }
    job->cpus_available = count_cpus(placed, planner->machine);
    job->cache_bytes = sum_caches(placed, planner->machine);
    if (placed->oversubscribed)
        note(planner, g_strdup_printf("%u threads are oversubscribed on %u CPU%s", point->threads,
                                      job->cpus_available, job->cpus_available > 1 ? "s" : ""));
}

/* For a heap that is a multiple. It stays unknown where the job is skipped, and where a dry run
 * would have to measure it. */
static bool find_peak_live(Planner *planner, Job *job, GError **error) {
    if (!job->point.heap || job->point.heap->multiple == 0 || !answer_is(job->size, "ok"))
        return true;
    if (!heap_live_is_measured(job)) {
        job->peak_live_bytes = member_count(job->size, "peak_live_bytes");
        return true;
    }
    if (job->skip_reason)
        return true;
    g_autoptr(json_t) answer =
        heap_measure_live(job, planner->plan->live_sizes, !planner->dry_run, error);
    if (answer_is(answer, "skipped"))
        skip(planner, job, job->point.gc->text, member_text(answer, "reason"));
    job->peak_live_bytes = member_count(answer, "peak_live_bytes");
    return answer != NULL;
}

/* Returns whether the heap is a multiple that landed on the floor. */
static bool size_heap(Planner *planner, Job *job) {
    const HeapSpec *heap = job->point.heap;
    if (!heap)
        return false;
    if (planner->purpose == PLAN_MEASURE)
        job->heap_spec = keep(planner->plan, value_format_heap(heap));
    else
        job->heap_spec = section_number(job->point.section, OPTION_KEEP_PROMISE)
                             ? HEAP_SPEC_PROMISE
                             : HEAP_SPEC_MINIMUM;
    if (heap->multiple == 0) {
        job->heap_min_bytes = heap->min_bytes;
        job->heap_max_bytes = heap->max_bytes;
        if (heap->jvm_default)
            heap_jvm_default(heap_memory_bytes(), &job->heap_min_bytes, &job->heap_max_bytes);
        return false;
    }
    if (job->peak_live_bytes == 0)
        return false;
    double wanted = ceil(heap->multiple * (double)job->peak_live_bytes);
    uint64_t bytes = (uint64_t)MIN(wanted, (double)VALUE_MAX);
    uint64_t floor_bytes = MAX(heap->min_bytes, HEAP_FLOOR_BYTES_PER_THREAD * job->point.threads);
    job->heap_min_bytes = job->heap_max_bytes = MAX(bytes, floor_bytes);
    return bytes <= floor_bytes && heap->min_bytes == 0 && planner->purpose == PLAN_MEASURE;
}

/* Workers look again before each trial, since less may be available by then. */
static void check_memory(Planner *planner, Job *job) {
    const MatrixPoint *point = &job->point;
    uint64_t needed_bytes = job_memory_bytes(job);
    if (needed_bytes <= planner->available_bytes || planner->purpose == PLAN_SEARCH)
        return;
    g_autofree char *subject =
        point->heap ? g_strconcat("heap ", job->heap_spec, NULL)
                    : g_strconcat(point->gc->text, " on ", point->workload->text, NULL);
    g_autofree char *reason =
        g_strdup_printf("it needs %" PRIu64 "M of memory, and %" PRIu64 "M is available",
                        needed_bytes >> 20, planner->available_bytes >> 20);
    skip(planner, job, subject, reason);
}

/* Jobs that are alike but for a multiple on the floor, or the start of a search, are one job. */
static char *folding_key(const Planner *planner, const Job *job, bool on_floor) {
    Job folded = *job;
    if (on_floor)
        folded.heap_spec = "on the floor";
    if (planner->purpose == PLAN_SEARCH)
        folded.point.heap = NULL;
    return job_identity(&folded);
}

static guint more_reps(guint a, guint b) {
    return a == REPS_AUTO || b == REPS_AUTO ? REPS_AUTO : MAX(a, b);
}

/* A suite that repeats until it is precise serves minheap too, with the fewest repetitions. */
static guint section_reps(const Planner *planner, const Section *section) {
    const OptionValue *reps = section_value(section, OPTION_REPS);
    if (reps->word && planner->purpose == PLAN_SEARCH &&
        section->settings[OPTION_REPS]->level < LEVEL_FLAG)
        return STATS_MIN_VALUES;
    bool is_left_to_gate =
        section->settings[OPTION_FAIL_ABOVE] && section->settings[OPTION_REPS]->level < LEVEL_FLAG;
    return reps->word || is_left_to_gate ? REPS_AUTO : (guint)reps->number;
}

static bool add_point(const MatrixPoint *point, void *data, GError **error) {
    Planner *planner = data;
    Job job = {.point = *point, .reps = section_reps(planner, point->section)};
    if (planner->purpose == PLAN_SEARCH && point->searches_rate)
        return value_error(error, "minheap searches for the heap alone: with --deadline, give a "
                                  "number as --rate");
    if (!check_collector(planner, &job, error) || !size_work(planner, &job, error))
        return false;
    place(planner, &job);
    if (!find_peak_live(planner, &job, error))
        return false;
    bool on_floor = size_heap(planner, &job);
    check_memory(planner, &job);
    bool wants_turns = false;
    if (planner->purpose == PLAN_MEASURE && !turns_are_wanted(&job, &wants_turns, error))
        return false;
    const char *why_alone = turns_why_impossible(&job);
    job.takes_turns = wants_turns && !why_alone;
    if (wants_turns && why_alone)
        note(planner,
             g_strdup_printf("%s runs alone, since %s",
                             point_is_command(point) ? point->workload->text : point->gc->text,
                             why_alone));
    ignored_observe(planner->ignored, &job);

    g_autofree char *key = folding_key(planner, &job, on_floor);
    Job *twin = g_hash_table_lookup(planner->by_identity, key);
    if (on_floor)
        note(planner,
             g_strdup_printf("on %s, heap multiples that come to less than the floor of 4M "
                             "a thread run once, at the floor",
                             point->workload->text));
    if (twin) {
        twin->reps = more_reps(twin->reps, job.reps);
        twin->takes_turns |= job.takes_turns;
        return true;
    }
    job.number = planner->plan->jobs->len + 1;
    Job *added = g_memdup2(&job, sizeof job);
    g_ptr_array_add(planner->plan->jobs, added);
    g_hash_table_insert(planner->by_identity, g_steal_pointer(&key), added);
    return true;
}

/* Checks and counts every section before any is expanded. */
static bool add_matrices(Planner *planner, const Request *request, GError **error) {
    bool searching = planner->purpose == PLAN_SEARCH;
    double trials = 0;
    for (guint i = 0; i < request->sections->len; i++) {
        const Section *section = request->sections->pdata[i];
        const Setting *turns = section->settings[OPTION_TURNS];
        const Setting *for_run =
            turns && turns->level == LEVEL_FLAG ? turns : section->settings[OPTION_FAIL_ABOVE];
        if (searching && for_run)
            return value_error(error, "%s: this is for gcstress run", for_run->origin);
        if (searching && section_reps(planner, section) == REPS_AUTO)
            return value_error(error, "%s: minheap needs a number: how often a heap must work",
                               section->settings[OPTION_REPS]->origin);
        if (!searching && section_number(section, OPTION_KEEP_PROMISE))
            return value_error(error, "%s: this is for gcstress minheap",
                               section->settings[OPTION_KEEP_PROMISE]->origin);
        Matrix *matrix = matrix_new(section, planner->workers, planner->machine, request->directory,
                                    searching, error);
        if (!matrix)
            return false;
        g_ptr_array_add(planner->plan->matrices, matrix);
        trials +=
            matrix_size(matrix) * job_least_trials(&(Job){.reps = section_reps(planner, section)});
        if (trials > MAX_TRIALS)
            return value_error(error,
                               "the plan has %s%.6g trials, and the limit is 100,000 (shorten a "
                               "list, or lower --reps)",
                               i + 1 < request->sections->len ? "at least " : "", trials);
    }
    return trials > 0 || value_error(error, "no chosen workload has any of the chosen structures");
}

static bool find_baseline(Plan *plan, const Section *run, GError **error) {
    const Setting *baseline = run->settings[OPTION_BASELINE],
                  *gate = run->settings[OPTION_FAIL_ABOVE];
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    for (guint i = 0; baseline && i < plan->jobs->len; i++)
        text_add_once(collectors, ((const Job *)plan->jobs->pdata[i])->point.gc->text);
    if (baseline && !(plan->baseline = collector_find(baseline->text, collectors, error)))
        return setting_blame(baseline, error);
    return !gate || collectors->len > 1 ||
           value_error(error,
                       "%s: a gate needs two collectors or more, with one as the baseline "
                       "(try --gc OLD,NEW --baseline OLD)",
                       gate->origin);
}

Plan *plan_new(const Request *request, Workers *workers, const topology *machine,
               PlanPurpose purpose, const json_t *live_sizes, GError **error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->jobs = g_ptr_array_new_with_free_func(g_free);
    plan->notes = g_ptr_array_new();
    plan->live_sizes = json_is_object(live_sizes) ? json_deep_copy(live_sizes) : json_object();
    plan->matrices = g_ptr_array_new_with_free_func((GDestroyNotify)matrix_free);
    plan->placements = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)placement_free);
    plan->strings = g_string_chunk_new(1024);
    g_autoptr(GHashTable) by_identity =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    bool dry_run = section_number(request_run(request), OPTION_DRY_RUN) != 0;
    g_autoptr(Ignored) ignored = ignored_new(request);
    Planner planner = {plan,        workers, machine, purpose,   dry_run,
                       by_identity, noted,   ignored, UINT64_MAX};
    reading_available_bytes(&planner.available_bytes);

    if (!add_matrices(&planner, request, error))
        return NULL;
    for (guint i = 0; i < plan->matrices->len; i++)
        if (!matrix_walk(plan->matrices->pdata[i], add_point, &planner, error))
            return NULL;
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        plan->trials += job_least_trials(job);
    }
    if (!find_baseline(plan, request_run(request), error))
        return NULL;
    char *tuning = environment_warning();
    if (tuning)
        note(&planner, tuning);
    g_auto(GStrv) warnings = ignored_warnings(ignored);
    for (char **warning = warnings; *warning; warning++)
        note(&planner, g_strdup(*warning));
    return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->jobs);
    g_ptr_array_unref(plan->notes);
    json_decref(plan->live_sizes);
    g_ptr_array_unref(plan->matrices);
    g_hash_table_unref(plan->placements);
    g_string_chunk_free(plan->strings);
    g_free(plan);
}

double plan_reference_estimate_s(const Plan *plan) {
    g_autoptr(GHashTable) works = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double seconds = 0;
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        if (!job->skip_reason && job_has_checksum(job) &&
            g_hash_table_add(works, job_work_key(job)))
            seconds += job_work_estimate_s(job);
    }
    return seconds;
}
