#include "harness/advice/verdict.h"

#include "harness/advice/prescription.h"
#include "results/base/json_text.h"
#include "results/base/stats.h"
#include "results/base/text.h"
#include "results/output/rows.h"

/* Past this ratio, a measure of the replay does not match the log's. */
#define MISMATCH 1.5

/* What the findings call for comes first, since the log shows it and a replay only models it. */
static json_t *answer_of(const Question *question, const Trace *trace, const char *answer) {
    g_autofree char *lead =
        prescription_lead(trace, question->goals.pause_s, question->goals.heap_bytes);
    g_autofree char *whole = lead ? g_strjoin(" ", lead, answer, NULL) : NULL;
    return json_from_text(whole ?: answer);
}

json_t *verdict_without_trials(const Question *question, const Trace *trace, const char *outcome,
                               const char *answer) {
    return json_pack("{s:s, s:o, s:n, s:{s:o, s:o, s:f}, s:n, s:n, s:n, s:[], s:[], s:O?, s:o}",
                     "outcome", outcome, "answer", answer_of(question, trace, answer), "choice",
                     "goals", "max_pause_ms", rows_number(question->goals.pause_s * 1e3),
                     "max_heap_bytes", rows_number(question->goals.heap_bytes), "max_overhead",
                     question->goals.overhead, "trace", "replay", "match", "candidates", "caveats",
                     "findings", trace->findings, "command", json_from_text(question->command));
}

static json_t *describe_candidate(const Search *search, const Candidate *candidate) {
    const Job *job = candidate->job;
    g_autofree char *flags =
        experiment_jvm_flags(search->experiment, job->point.gc, job->heap_max_bytes);
    return json_pack(
        "{s:s, s:s, s:I, s:s?, s:i, s:o, s:o, s:i, s:o, s:s?}", "collector",
        job->point.gc->offer->name, "gc", job->point.gc->text, "heap_bytes",
        (json_int_t)job->heap_max_bytes, "jvm_flags", flags, "trials", (int)candidate->trials,
        "longest_wait_ms", rows_number(candidate->wait_s * 1e3), "overhead",
        rows_number(candidate->overhead), "major_collections", (int)candidate->majors,
        "meets_goals", candidate->trials ? json_boolean(!candidate->miss) : json_null(), "reason",
        candidate->trials      ? candidate->miss
        : candidate->ruled_out ? "it lacked room in a larger heap"
                               : "the budget ended first");
}

static double median_pause_ms(const GArray *pauses, double start_ns, double end_ns) {
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; pauses && i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        double ms = (double)(pause->end_ns - pause->start_ns) / 1e6;
        if (!pause->stall && (double)pause->end_ns >= start_ns && (double)pause->start_ns <= end_ns)
            g_array_append_val(lengths, ms);
    }
    return stats_percentile((double *)(void *)lengths->data, lengths->len, 0.5);
}

static void add_caveat(json_t *verdict, json_t *text) {
    json_array_append_new(json_object_get(verdict, "caveats"), text);
}

static void put_pair(json_t *verdict, const char *name, const char *title, double logged,
                     double replayed) {
    json_object_set_new(json_object_get(verdict, "match"), name,
                        json_pack("{s:o, s:o, s:o}", "log", rows_number(logged), "replay",
                                  rows_number(replayed), "error_percent",
                                  rows_number(100 * (replayed / logged - 1))));
    if (title && logged > 0 && (replayed > MISMATCH * logged || logged > MISMATCH * replayed))
        add_caveat(
            verdict,
            json_sprintf(
                "The replay's %s %.2g times the log's, so try the advice on the program itself.",
                title, replayed / logged));
}

/* Compares the replay with the log. Rates are per second of the log's time, not the replay's. */
static void put_match(json_t *verdict, const Search *search) {
    const Experiment *experiment = search->experiment;
    g_autoptr(Trace) trace = search->check_dir ? trace_load_one(search->check_dir, NULL) : NULL;
    g_autoptr(Phases) phases = trace ? phases_new(trace, NULL) : NULL;
    if (!phases) {
        add_caveat(verdict, json_sprintf("How well the replay matches the log is not known: %s.",
                                         search->check_lack
                                             ?: "it had too few collections (raise --budget)"));
        return;
    }
    Phase log = phases_between(experiment->phases, experiment->start_ns, experiment->end_ns),
          replay = phases->whole;
    double log_s = (log.end_ns - log.start_ns) / 1e9,
           replay_s = (replay.end_ns - replay.start_ns) / 1e9 * experiment->speed;
    json_object_set_new(verdict, "match", json_object());
    put_pair(verdict, "allocated_bytes_per_s", "allocation rate is", log.allocated_bytes / log_s,
             replay.allocated_bytes / replay_s);
    put_pair(verdict, "live_bytes", "live size is", log.first_live_bytes, replay.first_live_bytes);
    put_pair(verdict, "promoted_bytes_per_s", NULL, log.promoted_bytes / log_s,
             replay.promoted_bytes / replay_s);
    put_pair(verdict, "collections_per_s", "collections are", log.collections / log_s,
             replay.collections / replay_s);
    put_pair(verdict, "pause_p50_ms", "median pause is",
             median_pause_ms(experiment->trace->pauses, log.start_ns, log.end_ns),
             median_pause_ms(trace->pauses, 0, INFINITY));
}

static void put_trace(json_t *verdict, const Experiment *experiment) {
    const Phases *phases = experiment->phases;
    double whole_s = (phases->whole.end_ns - phases->whole.start_ns) / 1e9;
    json_t *trace = trace_describe(experiment->trace);
    json_object_update_new(
        trace, json_pack("{s:f, s:i, s:f, s:f, s:b}", "duration_s", whole_s, "collections",
                         (int)phases->whole.collections + 1, "allocated_bytes_per_s",
                         phases->whole.allocated_bytes / whole_s, "peak_live_bytes",
                         phases->peak_live_bytes, "live_is_upper_bound", phases->live_is_bound));
    json_object_set_new(verdict, "trace", trace);
    if (experiment->question->command)
        return;
    json_object_set_new(verdict, "replay",
                        json_pack("{s:f, s:f, s:f, s:b}", "start_s", experiment->start_ns / 1e9,
                                  "end_s", experiment->end_ns / 1e9, "speed", experiment->speed,
                                  "excerpt", experiment->is_excerpt));
    if (experiment->speed > 1)
        add_caveat(verdict,
                   json_string("The replay is sped up, which leaves ZGC and Shenandoah less time "
                               "than the program would. They may do better on it than here."));
    if (g_strcmp0(json_string_value(
                      json_object_get(json_array_get(experiment->trace->findings, 0), "id")),
                  "leak") == 0)
        add_caveat(verdict,
                   json_string("The heap is sized for the log as far as it goes. While the "
                               "leak lasts, any heap will fill."));
    if (phases->live_is_bound)
        add_caveat(verdict, json_string("The log has no finished major collection, so all that it "
                                        "promoted is taken to be alive. A smaller heap may do."));
    if (phases->unjudged_ns / 1e9 > whole_s / 2)
        add_caveat(
            verdict,
            json_string("The later half of the log has no finished major collection, so the live "
                        "size is taken to stay level there. If it grew, the heap is too small."));
    if (phases->concurrent)
        add_caveat(
            verdict,
            json_string(
                "The log does not show what is allocated during a concurrent cycle, or how long "
                "objects live. The real "
                "allocation rate is higher, and generational collectors may do worse than here."));
}

static char *state_choice(json_t *verdict, const Search *search) {
    const Candidate *choice = search->choice;
    const Job *job = choice->job;
    g_autofree char *heap = value_format_size(job->heap_max_bytes);
    g_autofree char *wait = text_quantity(choice->wait_s, UNIT_S);
    const char *trial = search->experiment->question->command ? "run" : "replay";
    json_object_set_new(verdict, "choice", describe_candidate(search, choice));
    if (choice->trials < TRIALS_TO_CONFIRM)
        add_caveat(
            verdict,
            json_sprintf("The budget ended before %d %ss could confirm this: raise --budget.",
                         TRIALS_TO_CONFIRM, trial));
    if (choice->majors == 0)
        add_caveat(verdict, json_sprintf("No major collection came in its %s. A longer run may "
                                         "have one, with a longer pause.",
                                         trial));
    return g_strdup_printf("Use %s with a heap of %s: the smallest that met the goals. In %u "
                           "%s%s%s, its longest pause or "
                           "stall was %s, and they took %.1f%% of the time.",
                           job->point.gc->offer->name, heap, choice->trials, trial,
                           choice->trials == 1 ? "" : "s",
                           search->experiment->question->command ? " of the command" : "", wait,
                           100 * choice->overhead);
}

static char *state_failure(const Search *search, guint untried) {
    if (untried == search->candidates->len)
        return g_strdup("The budget ended before any configuration was tried: raise --budget.");
    const Candidate *nearest = NULL;
    const char *skip = NULL;
    bool ran_any = false;
    for (guint i = 0; i < search->candidates->len; i++) {
        const Candidate *each = &g_array_index(search->candidates, Candidate, i);
        if (!isnan(each->wait_s) && (!nearest || each->wait_s < nearest->wait_s))
            nearest = each;
        if (each->skipped)
            skip = each->miss;
        else
            ran_any |= each->trials > 0;
    }
    if (skip && !ran_any)
        return g_strdup_printf("Nothing could be measured, since every trial was %s.", skip);
    GString *text = g_string_new(untried ? "Nothing that was tried meets the goals."
                                         : "Nothing meets the goals.");
    if (untried)
        g_string_append_printf(
            text, " The budget ended before %u of the %u configurations: raise --budget.", untried,
            search->candidates->len);
    if (nearest) {
        g_autofree char *heap = value_format_size(nearest->job->heap_max_bytes),
                        *wait = text_quantity(nearest->wait_s, UNIT_S);
        g_string_append_printf(text,
                               " The shortest pauses were those of %s with %s, at most %s (%s).",
                               nearest->job->point.gc->offer->name, heap, wait, nearest->miss);
    }
    return g_string_free(text, FALSE);
}

json_t *verdict_new(const Search *search) {
    json_t *verdict =
        verdict_without_trials(search->experiment->question, search->experiment->trace,
                               search->choice ? "advice" : "none", "");
    guint untried = 0, disturbed = 0;
    for (guint i = 0; i < search->candidates->len; i++) {
        const Candidate *each = &g_array_index(search->candidates, Candidate, i);
        json_array_append_new(json_object_get(verdict, "candidates"),
                              describe_candidate(search, each));
        untried +=
            each->trials == 0 && !each->ruled_out &&
            (!search->choice || each->job->heap_max_bytes <= search->choice->job->heap_max_bytes);
        disturbed +=
            each->miss && each->disturbed &&
            (!search->choice || each->job->heap_max_bytes <= search->choice->job->heap_max_bytes);
    }
    if (search->choice && untried > 0)
        add_caveat(
            verdict,
            json_sprintf(
                "The budget left %u of the configurations up to this heap untried: raise --budget.",
                untried));
    if (disturbed > 0)
        add_caveat(verdict, json_sprintf("Other load disturbed %u of the trials that missed the "
                                         "goals. On a quiet machine, they may meet them.",
                                         disturbed));
    put_trace(verdict, search->experiment);
    if (!search->experiment->question->command)
        put_match(verdict, search);
    g_autofree char *answer =
        search->choice ? state_choice(verdict, search) : state_failure(search, untried);
    json_object_set_new(verdict, "answer",
                        answer_of(search->experiment->question, search->experiment->trace, answer));
    return verdict;
}
