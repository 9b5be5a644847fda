/* The search goes from the largest heap down, since trials in a tight heap are slow and a short
 * budget must still give an answer. It does not bisect: pauses don't fall steadily with size. */
#include "harness/advice/search.h"

#include "harness/advice/prescription.h"
#include "harness/base/command_line.h"
#include "results/events/pauses.h"
#include "results/folder/record.h"

/* A replay that takes this much longer than its schedule has not kept up. */
#define LATE_FACTOR 1.1
/* Other load on the machine is assumed to raise the time paused by up to this factor. */
#define DISTURBED_FACTOR 2
/* This share of the time budget is kept for writing the report. */
#define RESERVED_SHARE 0.05

typedef struct {
    Search *search;
    Launcher *launcher;
    double usual_s; /* the mean time of a trial so far */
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

static bool has_time_for(const Runner *runner, guint trials) {
    return elapsed_s(runner) + trials * runner->usual_s <=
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

static void judge(const Experiment *experiment, Candidate *candidate, const json_t *record) {
    const Goals *goals = &experiment->question->goals;
    double due_s = (experiment->end_ns - experiment->start_ns) / 1e9 / experiment->speed;
    bool is_late = !experiment->question->command &&
                   record_number(record, FIELD(wall_s)) > LATE_FACTOR * due_s + candidate->wait_s;
    const json_t *flags = json_object_get(record, "flags");
    candidate->disturbed = false;
    for (size_t i = 0; i < json_array_size(flags); i++)
        candidate->disturbed |=
            g_str_equal(json_string_value(json_array_get(flags, i)), "disturbed");
    candidate->lacks_room =
        candidate->overhead > goals->overhead * (candidate->disturbed ? DISTURBED_FACTOR : 1);
    if (isnan(candidate->overhead))
        candidate->miss = g_strdup("its pauses are not known");
    else if (candidate->wait_s > goals->pause_s)
        candidate->miss = g_strdup("too long a pause");
    else if (candidate->overhead > goals->overhead)
        candidate->miss = g_strdup("too much time paused");
    else if (is_late)
        candidate->miss =
            g_strdup_printf("it fell behind at %g times the log's pace", experiment->speed);
}

/* An excerpt's longest pause is left out of the overhead: its forced major collection is rare. */
static bool try_once(Runner *runner, Candidate *candidate, GError **error) {
    const Experiment *experiment = runner->search->experiment;
    g_autoptr(json_t) record = run_trial(runner, candidate->job, ++candidate->trials, error);
    if (!record)
        return false;
    if (!answer_is(record, "ok")) {
        candidate->skipped = answer_is(record, "skipped");
        candidate->lacks_room = answer_is(record, "oom") ||
                                (experiment->question->command && answer_is(record, "timeout"));
        candidate->miss = answer_is(record, "oom")
                              ? g_strdup("out of memory")
                              : g_strdup_printf("%s: %s", member_text(record, "status"),
                                                member_text(record, "reason"));
        return true;
    }
    g_autofree char *dir = trial_dir(runner, record);
    double longest_s = fmax(record_number(record, FIELD(pause_max_ms)) / 1e3, 0);
    double paused_s =
        record_number(record, FIELD(gc_time_s)) - (experiment->is_excerpt ? longest_s : 0);
    candidate->wait_s = fmax(candidate->wait_s, longest_s);
    double span_ns = experiment->question->command ? record_number(record, FIELD(wall_s)) * 1e9
                                                   : experiment->end_ns - experiment->start_ns;
    if (json_is_true(json_object_get(record, "pauses_observed")) && !isnan(paused_s))
        candidate->overhead = fmax(candidate->overhead, fmax(paused_s, 0) * 1e9 / span_ns);
    if (!read_events(candidate, dir, error))
        return false;
    judge(experiment, candidate, record);
    return true;
}

/* Returns the candidate in the range that met the goals with the least overhead, or NULL. */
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

/* A row is the candidates that have the same heap size. Returns the index of its first. */
static guint row_start(const GArray *candidates, guint member) {
    while (member > 0 && heap_of(candidates, member - 1) == heap_of(candidates, member))
        member--;
    return member;
}

static bool is_open(const Candidate *candidate) {
    return candidate->trials == 0 && !candidate->ruled_out;
}

static bool try_and_rule_out(Runner *runner, Candidate *candidate, GError **error) {
    if (!try_once(runner, candidate, error))
        return false;
    Candidate *each = &g_array_index(runner->search->candidates, Candidate, 0);
    for (; candidate->lacks_room && each < candidate; each++)
        each->ruled_out |= each->trials == 0 && each->job->point.gc == candidate->job->point.gc;
    return true;
}

/* Picks a row's next untried candidate: the collector that last met the goals, or the likeliest. */
static Candidate *most_promising(GArray *candidates, guint first, guint end, const Candidate *met) {
    Candidate *found = NULL;
    for (guint i = first; i < end; i++) {
        Candidate *each = &g_array_index(candidates, Candidate, i);
        if (is_open(each) && met && each->job->point.gc == met->job->point.gc)
            return each;
        if (is_open(each) && (!found || each->rank < found->rank))
            found = each;
    }
    return found;
}

/* Goes down the heaps, leaving each as soon as one collector meets the goals in it, and then keeps
 * time in hand to confirm that. Sets `lowest` to the start of the last row that met them. */
static bool descend(Runner *runner, guint *lowest, GError **error) {
    GArray *all = runner->search->candidates;
    const Candidate *met = NULL;
    for (guint end = all->len, first; end > 0; end = first) {
        first = row_start(all, end - 1);
        for (Candidate *next; (next = most_promising(all, first, end, met));) {
            if (!has_time_for(runner, met ? TRIALS_TO_CONFIRM + 1 : 1))
                return true;
            if (!try_and_rule_out(runner, next, error))
                return false;
            if (next->miss)
                continue;
            met = next;
            *lowest = first;
            break;
        }
    }
    return true;
}

/* Tries the rest of a row, and confirms its best candidate unless a smaller heap was chosen. */
static bool finish_row(Runner *runner, guint first, guint end, GError **error) {
    Search *self = runner->search;
    for (Candidate *next;
         has_time_for(runner, 1) && (next = most_promising(self->candidates, first, end, NULL));)
        if (!try_once(runner, next, error))
            return false;
    for (Candidate *best; !self->choice && (best = best_of(self->candidates, first, end));) {
        if (best->trials >= TRIALS_TO_CONFIRM || !has_time_for(runner, 1))
            self->choice = best;
        else if (!try_once(runner, best, error))
            return false;
    }
    return true;
}

/* The plan also has jobs that are no candidates, made of the trace's own collector or heap. */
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
            candidate.rank =
                prescription_rank(experiment->trace, experiment->question->goals.pause_s, gc);
            if (h == 0 && !job->skip_reason && !job->heap_spec)
                command_message("%s is left out: it has no heap to size", gc);
            if (job->heap_max_bytes == g_array_index(experiment->heaps, guint64, h) &&
                !is_only_check && !job->skip_reason)
                g_array_append_val(self->candidates, candidate);
        }
    }
}

/* Replays on the trace's own collector and heap, as a repetition that no candidate can reach. */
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
    command_message("%s on up to %u configurations, for at most %s",
                    self->experiment->question->command ? "running the command" : "replaying",
                    all->len, budget);
    progress_start(&launcher->progress, "trials");
    progress_expect(&launcher->progress, all->len + TRIALS_TO_CONFIRM,
                    (all->len + TRIALS_TO_CONFIRM) * runner.usual_s);
    guint lowest = all->len;
    if (!run_check(&runner, plan, error) || !descend(&runner, &lowest, error))
        return false;
    for (guint first = lowest, end = lowest; first < all->len; first = end) {
        while (end < all->len && heap_of(all, end) == heap_of(all, first))
            end++;
        if (!finish_row(&runner, first, end, error))
            return false;
    }
    progress_hide(&launcher->progress);
    return true;
}
