/* Pauses don't fall steadily as the heap grows, so it goes up a ladder and does not bisect. */
#include "harness/advice/search.h"

#include "harness/commands/commands.h"
#include "results/pauses.h"

/* A replay that takes this much longer than its schedule has not kept up. */
#define LATE_FACTOR 1.1
/* Of the budget, for the report. */
#define RESERVED_SHARE 0.05

typedef struct {
    Search *search;
    Launcher *launcher;
    double usual_s; /* that a trial takes */
    guint trials;
} Runner;

static void candidate_clear(gpointer candidate) {
    g_free(((Candidate *)candidate)->miss);
}

void search_clear(Search *self) {
    g_clear_pointer(&self->candidates, g_array_unref);
    g_free(self->check_dir);
    g_free(self->check_lack);
}

static double elapsed_s(const Runner *runner) {
    return (double)(g_get_monotonic_time() - runner->search->experiment->question->start_us) / 1e6;
}

static bool has_time(const Runner *runner) {
    return elapsed_s(runner) + runner->usual_s <=
           runner->search->experiment->question->budget_s * (1 - RESERVED_SHARE);
}

static char *trial_dir(const Runner *runner, const json_t *record) {
    return g_build_filename(runner->search->experiment->question->output, "trials",
                            member_text(record, "id"), NULL);
}

static json_t *run_trial(Runner *runner, const Job *job, guint rep, GError **error) {
    double before_s = elapsed_s(runner);
    g_autoptr(json_t) record = launcher_run(runner->launcher, job, rep, error);
    if (!record || !store_append(runner->launcher->store, record, error))
        return NULL;
    Status status = record_status(record);
    runner->search->crashes += status == TRIAL_CRASH || status == TRIAL_INVALID;
    if (status == TRIAL_OK)
        runner->usual_s += (elapsed_s(runner) - before_s - runner->usual_s) / ++runner->trials;
    progress_advance(&runner->launcher->progress, 1, runner->search->experiment->trial_s);
    return g_steal_pointer(&record);
}

static bool read_events(Candidate *candidate, const char *dir, GError **error) {
    g_autofree char *pauses_path = g_build_filename(dir, "pauses.csv", NULL);
    g_autofree char *trace_path = g_build_filename(dir, "trace.csv", NULL);
    g_autoptr(GArray) pauses = pauses_read(pauses_path, error);
    g_autoptr(GArray) trace = pauses ? trace_read(trace_path, error) : NULL;
    for (guint i = 0; trace && i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        candidate->wait_s =
            fmax(candidate->wait_s, (double)(pause->end_ns - pause->start_ns) / 1e9);
    }
    Derivation so_far = DERIVATION_START;
    for (guint i = 0; trace && i < trace->len; i++)
        candidate->majors +=
            event_is_major(derivation_classify(&so_far, g_array_index(trace, TracePoint, i).event));
    return trace != NULL;
}

static char *find_miss(const Experiment *experiment, const Candidate *candidate,
                       const json_t *record) {
    const Goals *goals = &experiment->question->goals;
    double due_s = (experiment->end_ns - experiment->start_ns) / 1e9 / experiment->speed;
    if (isnan(candidate->overhead))
        return g_strdup("its pauses are not known");
    if (candidate->wait_s > goals->pause_s)
        return g_strdup("too long a pause");
    if (candidate->overhead > goals->overhead)
        return g_strdup("too much time paused");
    return member_number(record, "wall_s") > LATE_FACTOR * due_s + candidate->wait_s
               ? g_strdup_printf("it fell behind at %g times the log's pace", experiment->speed)
               : NULL;
}

/* The major collection that an excerpt asks for is rare in real time, so its pause is no overhead.
 */
static bool try_once(Runner *runner, Candidate *candidate, GError **error) {
    const Experiment *experiment = runner->search->experiment;
    g_autoptr(json_t) record = run_trial(runner, candidate->job, ++candidate->trials, error);
    if (!record)
        return false;
    if (!answer_is(record, "ok")) {
        candidate->miss = answer_is(record, "oom")
                              ? g_strdup("out of memory")
                              : g_strdup_printf("%s: %s", member_text(record, "status"),
                                                member_text(record, "reason"));
        return true;
    }
    g_autofree char *dir = trial_dir(runner, record);
    double longest_s = fmax(member_number(record, "pause_max_ms") / 1e3, 0);
    double paused_s = member_number(record, "gc_time_s") - (experiment->is_excerpt ? longest_s : 0);
    candidate->wait_s = fmax(candidate->wait_s, longest_s);
    if (json_is_true(json_object_get(record, "pauses_observed")) && !isnan(paused_s))
        candidate->overhead =
            fmax(candidate->overhead,
                 fmax(paused_s, 0) * 1e9 / (experiment->end_ns - experiment->start_ns));
    if (!read_events(candidate, dir, error))
        return false;
    const json_t *flags = json_object_get(record, "flags");
    candidate->disturbed = false;
    for (size_t i = 0; i < json_array_size(flags); i++)
        candidate->disturbed |=
            g_str_equal(json_string_value(json_array_get(flags, i)), "disturbed");
    candidate->miss = find_miss(experiment, candidate, record);
    return true;
}

/* Of those in a row that have met the goals, the one with the least overhead; or NULL. */
static Candidate *best_of(GArray *candidates, guint first, guint end) {
    Candidate *best = NULL;
    for (guint i = first; i < end; i++) {
        Candidate *each = &g_array_index(candidates, Candidate, i);
        if (each->trials > 0 && !each->miss && (!best || each->overhead < best->overhead))
            best = each;
    }
    return best;
}

static guint64 heap_of(const GArray *candidates, guint index) {
    return g_array_index(candidates, Candidate, index).job->heap_max_bytes;
}

/* The candidates from `first` to `end` have one heap. */
static bool try_row(Runner *runner, guint first, guint end, GError **error) {
    Search *self = runner->search;
    for (guint i = first; i < end && has_time(runner); i++)
        if (!try_once(runner, &g_array_index(self->candidates, Candidate, i), error))
            return false;
    for (Candidate *best; !self->choice && (best = best_of(self->candidates, first, end));) {
        if (best->trials >= TRIALS_TO_CONFIRM || !has_time(runner))
            self->choice = best;
        else if (!try_once(runner, best, error))
            return false;
    }
    return true;
}

/* The plan also has the check's collector at every heap, and every collector at the check's heap.
 */
static void find_candidates(Search *self, const Plan *plan) {
    const Experiment *experiment = self->experiment;
    self->candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(self->candidates, candidate_clear);
    for (guint h = 0; h < experiment->heaps->len; h++) {
        for (guint i = 0; i < plan->jobs->len; i++) {
            const Job *job = plan->jobs->pdata[i];
            const char *gc = job->point.gc->text;
            bool is_only_check =
                g_strcmp0(gc, experiment->check_collector) == 0 &&
                !g_ptr_array_find_with_equal_func(experiment->collectors, gc, g_str_equal, NULL);
            Candidate candidate = {.job = job, .wait_s = NAN, .overhead = NAN};
            if (h == 0 && !job->skip_reason && !job->heap_spec)
                command_message("%s is left out: it has no heap to size", gc);
            if (job->heap_max_bytes == g_array_index(experiment->heaps, guint64, h) &&
                !is_only_check && !job->skip_reason)
                g_array_append_val(self->candidates, candidate);
        }
    }
}

/* Its repetition is past those of any candidate, which may be the same configuration. */
static bool run_check(Runner *runner, const Plan *plan, GError **error) {
    Search *self = runner->search;
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        if (g_strcmp0(job->point.gc->text, self->experiment->check_collector) != 0 ||
            job->heap_max_bytes != self->experiment->check_heap_bytes)
            continue;
        g_autoptr(json_t) record = run_trial(runner, job, TRIALS_TO_CONFIRM + 1, error);
        if (answer_is(record, "ok"))
            self->check_dir = trial_dir(runner, record);
        else if (record)
            self->check_lack =
                g_strdup_printf("its trial ended as %s: %s", member_text(record, "status"),
                                member_text(record, "reason"));
        return record != NULL;
    }
    self->check_lack =
        g_strdup("the log's own collector and heap are unknown, or can't be run here");
    return true;
}

bool search_run(Launcher *launcher, const Plan *plan, const Request *request G_GNUC_UNUSED,
                void *data, GError **error) {
    Search *self = data;
    Runner runner = {self, launcher, self->experiment->trial_s, 0};
    find_candidates(self, plan);
    GArray *all = self->candidates;
    if (all->len == 0) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                    "none of the collectors can run here with a heap limit");
        return false;
    }
    g_autofree char *budget = value_format_duration(self->experiment->question->budget_s);
    command_message("replaying on up to %u configurations, for at most %s", all->len, budget);
    progress_start(&launcher->progress, "trials");
    progress_expect(&launcher->progress, all->len + TRIALS_TO_CONFIRM,
                    (all->len + TRIALS_TO_CONFIRM) * runner.usual_s);
    if (!run_check(&runner, plan, error))
        return false;
    for (guint first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && heap_of(all, end) == heap_of(all, first))
            end++;
        if (!try_row(&runner, first, end, error))
            return false;
    }
    progress_hide(&launcher->progress);
    return true;
}
