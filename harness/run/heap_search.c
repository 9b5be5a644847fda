#include "harness/run/heap_search.h"

#include <math.h>

#include "harness/base/command_line.h"
#include "harness/plan/heap_size.h"
#include "harness/run/bisection.h"
#include "results/folder/record.h"

enum {
    USUAL_PROBES = 10,
    GROWTH_LIMIT = 64, /* times the first heap */
    TIMEOUTS_TO_GIVE_UP =
        3, /* while no heap has worked: the work is too long, not the heap small */
};

typedef struct {
    Launcher *launcher;
    Job job; /* at the size being tried */
    GArray *probes;
    json_t *history;    /* the probes, for the records */
    GPtrArray *records; /* of the latest size's trials */
    guint timeouts;
} Search;

static void search_clear(Search *search) {
    g_array_unref(search->probes);
    json_decref(search->history);
    g_ptr_array_unref(search->records);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static double job_estimate_s(const Job *job) {
    return (USUAL_PROBES + job->reps) * job_trial_estimate_s(job);
}

double heap_search_estimate_s(const Plan *plan) {
    double seconds = plan_reference_estimate_s(plan);
    for (guint i = 0; i < plan->jobs->len; i++)
        seconds += job_estimate_s(plan->jobs->pdata[i]);
    return seconds;
}

static void set_heap(Job *job, uint64_t bytes) {
    static const HeapSpec fixed = {0};
    job->point.heap = &fixed;
    job->heap_min_bytes = job->heap_max_bytes = bytes;
}

/* Heaps are touched in advance, so growth stops well short of the machine's memory. */
static uint64_t limit_bytes(const Job *job) {
    return MAX(job->heap_max_bytes,
               MIN(GROWTH_LIMIT * job->heap_max_bytes, heap_memory_bytes() / 2));
}

/* A promise that is missed without a fallback was missed through no fault of the heap's size. */
static bool falls_back(const Job *job, const json_t *record) {
    return section_number(job->point.section, OPTION_KEEP_PROMISE) &&
           member_count(record, "fallbacks") > 0;
}

/* Runs up to `reps` trials at one size, and stops at the first that is not ok. One that breaks a
 * promise for lack of memory counts as `oom`. */
static bool try_heap(Search *search, uint64_t bytes, guint reps, Status *status, GError **error) {
    if (bytes != search->job.heap_max_bytes)
        g_ptr_array_set_size(search->records, 0);
    set_heap(&search->job, bytes);
    *status = TRIAL_OK;
    while (*status == TRIAL_OK && search->records->len < reps) {
        json_t *record =
            launcher_run(search->launcher, &search->job, search->records->len + 1, error);
        if (!record)
            return false;
        g_ptr_array_add(search->records, record);
        *status = falls_back(&search->job, record) ? TRIAL_OOM : record_status(record);
        search->timeouts += *status == TRIAL_TIMEOUT;
        g_array_append_val(search->probes, ((Probe){bytes, *status == TRIAL_OK}));
        json_array_append_new(
            search->history,
            json_pack("{s:I, s:s}", "heap_bytes", (json_int_t)bytes, "status",
                      falls_back(&search->job, record) ? "fallback" : STATUS_NAMES[*status]));
    }
    return true;
}

/* Leaves in `records` the repetitions at the minimum, or the trials that ended the search. */
static bool find_minimum(Search *search, const Job *job, bool *found, GError **error) {
    for (;;) {
        uint64_t best = bisection_best(search->probes);
        uint64_t next = bisection_next(search->probes, job->heap_max_bytes, limit_bytes(job));
        if (!best && (!next || search->timeouts >= TIMEOUTS_TO_GIVE_UP))
            return true;
        Status status = TRIAL_OK;
        if (!try_heap(search, next ? next : best, next ? 1 : job->reps, &status, error))
            return false;
        *found = !next && status == TRIAL_OK;
        if (*found || (status != TRIAL_OK && status != TRIAL_OOM && status != TRIAL_TIMEOUT))
            return true;
    }
}

/* The record's own heap, since a JVM rounds up the one that it is given. */
static void mark_minimum(json_t *record) {
    record_put(record, FIELD(min_heap_bytes), json_incref(record_get(record, FIELD(heap_bytes))));
}

static void warn_of_timeouts(Search *search) {
    uint64_t below = bisection_failed_below(search->probes);
    for (size_t i = 0; i < json_array_size(search->history); i++) {
        const json_t *probe = json_array_get(search->history, i);
        if (member_count(probe, "heap_bytes") != below || !answer_is(probe, "timeout"))
            continue;
        g_autofree char *title = job_title(&search->job);
        progress_hide(&search->launcher->progress);
        command_message("%s: the next smaller heap timed out, so a longer --timeout may find a "
                        "lower minimum",
                        title);
    }
}

static bool search_job(Launcher *launcher, const Job *job, GError **error) {
    g_auto(Search) search = {launcher,
                             *job,
                             g_array_new(FALSE, FALSE, sizeof(Probe)),
                             json_array(),
                             g_ptr_array_new_with_free_func(answer_free),
                             0};
    bool found = false;
    if (!find_minimum(&search, job, &found, error))
        return false;
    if (found)
        warn_of_timeouts(&search);
    for (guint i = 0; i < search.records->len; i++) {
        json_t *record = search.records->pdata[i];
        if (found)
            mark_minimum(record);
        else if (answer_is(record, "ok"))
            record_put_null(record, FIELD(min_heap_bytes),
                            "no heap that was tried worked in every repetition");
        json_object_set(record, "heap_search", search.history);
        if (!launcher_record(launcher, &search.job, record, error))
            return false;
    }
    return true;
}

/* Records a skipped job, or the repetitions that were lost between two appends of a minimum. */
static bool fill_in(Launcher *launcher, const Job *job, uint64_t min_bytes, GError **error) {
    Job at_minimum = *job;
    if (min_bytes)
        set_heap(&at_minimum, min_bytes);
    for (guint rep = 1; rep <= job_least_trials(job); rep++) {
        if (launcher_find(launcher, job, rep))
            continue;
        g_autoptr(json_t) record = launcher_run(launcher, &at_minimum, rep, error);
        if (answer_is(record, "ok") && !falls_back(job, record))
            mark_minimum(record);
        if (!record || !launcher_record(launcher, &at_minimum, record, error))
            return false;
    }
    return true;
}

static bool finish_job(Launcher *launcher, const Job *job, GError **error) {
    const Trial *first = launcher_find(launcher, job, 1);
    if (first) {
        double min_bytes = trial_number(first, FIELD(min_heap_bytes));
        return isnan(min_bytes) || fill_in(launcher, job, (uint64_t)min_bytes, error);
    }
    bool done =
        job->skip_reason ? fill_in(launcher, job, 0, error) : search_job(launcher, job, error);
    progress_advance(&launcher->progress, 1, job_estimate_s(job));
    return done;
}

bool heap_search_run(Launcher *launcher, const Plan *plan, const Request *request G_GNUC_UNUSED,
                     void *data G_GNUC_UNUSED, GError **error) {
    progress_start(&launcher->progress, "searches");
    progress_expect(&launcher->progress, 0, plan_reference_estimate_s(plan));
    for (guint i = 0; i < plan->jobs->len; i++)
        if (!launcher_find(launcher, plan->jobs->pdata[i], 1))
            progress_expect(&launcher->progress, 1, job_estimate_s(plan->jobs->pdata[i]));
    for (guint i = 0; i < plan->jobs->len; i++)
        if (!finish_job(launcher, plan->jobs->pdata[i], error))
            return false;
    return true;
}
