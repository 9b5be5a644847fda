#include "plots/report/findings.h"

#include "plots/charts/subject.h"
#include "plots/draw/label.h"

#include <math.h>
#include <stdbool.h>

enum { MAX_NAMED = 5 };

typedef struct {
    const char *topic;
    const Field *metric;
    const char *noun;
} Criterion;

static const Criterion SPEED = {"Fastest", FIELD(wall_s), "wall time"};
static const Criterion SPACE = {"Smallest", FIELD(peak_rss_bytes), "peak memory"};
static const Criterion TAIL = {"Shortest tail", FIELD(latency_p999_us), "p99.9 latency"};
static const Criterion TAIL_IN_TURNS = {"Shortest tail", FIELD(latency_p99_us), "p99 latency"};
static const Criterion PAUSE = {"Shortest pauses", FIELD(pause_max_ms), "maximum pause"};
static const Criterion RATE = {"Highest rate", FIELD(max_rate), "rate that meets the deadline"};
static const Criterion HEAP = {"Smallest heap", FIELD(min_heap_bytes), "minimum heap"};

typedef struct {
    const Criterion *criterion;
    Overall *overall;
} Ranking;

static void finding_free(Finding *finding) {
    g_free(finding->topic);
    g_ptr_array_unref(finding->leaders);
    g_string_free(finding->text, TRUE);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

Finding *findings_add(GPtrArray *findings, const char *topic) {
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){g_strdup(topic), g_ptr_array_new(), g_string_new(NULL), false};
    g_ptr_array_add(findings, finding);
    return finding;
}

char *findings_ratio(Estimate ratio) {
    g_autofree char *value = label_quantity(ratio.value, UNIT_NUMBER);
    g_autofree char *low = label_quantity(ratio.low, UNIT_NUMBER);
    g_autofree char *high = label_quantity(ratio.high, UNIT_NUMBER);
    return ratio.low < ratio.high ? g_strdup_printf("%s× (%s–%s)", value, low, high)
                                  : g_strdup_printf("%s×", value);
}

static const Standing *standing_at(const Overall *overall, guint index) {
    return &g_array_index(overall->standings, Standing, index);
}

static const Standing *standing_of(const GArray *standings, const char *gc) {
    for (guint i = 0; i < standings->len; i++)
        if (g_str_equal(g_array_index(standings, Standing, i).gc, gc))
            return &g_array_index(standings, Standing, i);
    return NULL;
}

static Judgement judge_against(const Standing *standing, const Standing *best) {
    Ratio ratio = standing_ratio(standing, best);
    return judgement_of(ratio.estimate, ratio.reps, standing->metric);
}

/* A difference that is real, but within the margin of "the same", does not cost the lead. */
static bool leads(const Standing *standing, const Standing *best) {
    return standing->rank == 1 ||
           (standing->rank > 1 && judge_against(standing, best).is == JUDGED_SAME);
}

/* The best of those that beat it beyond the noise. Its rank is above 1, so there is one. */
static const Standing *first_ahead_of(const Overall *overall, const Standing *standing) {
    const Standing *ahead = standing_at(overall, 0);
    for (; ahead < standing; ahead++) {
        Order order = standing_order(standing, ahead);
        if (order == ORDER_HIGHER || order == ORDER_LOWER)
            break;
    }
    return ahead;
}

static const char *superlative(const Criterion *criterion) {
    return criterion->metric->better == BETTER_HIGHER ? "highest"
           : criterion == &PAUSE                      ? "lowest"
                                                      : "least";
}

static void say_best(Finding *finding, const Ranking *ranking) {
    const Overall *overall = ranking->overall;
    const Standing *best = standing_at(overall, 0);
    const char *noun = ranking->criterion->noun;
    const Standing *next = NULL;
    guint more_reps = 0;
    for (guint i = 0; i < overall->standings->len; i++) {
        const Standing *standing = standing_at(overall, i);
        if (!leads(standing, best)) {
            next = next ?: standing;
            continue;
        }
        g_ptr_array_add(finding->leaders, (gpointer)standing->gc);
        if (standing != best)
            more_reps = MAX(more_reps, judge_against(standing, best).more_reps);
    }
    guint leaders = finding->leaders->len;
    g_autofree char *names = label_join(finding->leaders, MAX_NAMED);
    g_string_printf(finding->text, "%s %s the %s %s", names,
                    leaders == 1 ? "has"
                    : more_reps  ? "could each have"
                                 : "share",
                    superlative(ranking->criterion), noun);
    g_autofree char *value = label_quantity(best->estimate.value, ranking->criterion->metric->unit);
    if (overall->left_out)
        g_string_append_printf(finding->text, " in the %u of %u cases that all finished.",
                               overall->contests, overall->contests + overall->left_out);
    else if (overall->contests > 1)
        g_string_append_printf(finding->text, " over %u cases.", overall->contests);
    else
        g_string_append_printf(finding->text, ": %s%s.", leaders > 1 ? "about " : "", value);
    g_autofree char *more = label_count(more_reps, "more repetition");
    if (more_reps)
        g_string_append_printf(finding->text,
                               " The difference is inconclusive: about %s would settle it.", more);
    else if (leaders > 1)
        g_string_append_printf(finding->text, " They are the same, within %g%%.",
                               100 * JUDGEMENT_MARGIN);
    if (!next)
        return;
    const Standing *ahead = first_ahead_of(overall, next);
    g_autofree char *ratio = findings_ratio(standing_ratio(next, ahead).estimate);
    g_string_append_printf(finding->text, " Next is %s, with %s that of %s.", next->gc, ratio,
                           ahead->gc);
}

/* A Tally counts how one collector did in the cases that it shared with a rival. */
typedef struct {
    guint entered, won, beaten;
    double worst_ratio; /* its value over the best in that case, or the reverse for a rate */
    const Contest *worst;
    const char *winner; /* of that case */
} Tally;

static void add_to_tally(Tally *tally, const Contest *contest, const GArray *standings,
                         const char *gc) {
    const Standing *own = standing_of(standings, gc),
                   *best = &g_array_index(standings, Standing, 0);
    if (!own || standings->len < 2)
        return;
    tally->entered++;
    tally->won += own == best && !leads(best + 1, best);
    if (own->rank <= 1 || leads(own, best))
        return;
    tally->beaten++;
    double ratio = exp(fabs(log(standing_ratio(own, best).estimate.value)));
    if (!tally->worst || ratio > tally->worst_ratio)
        *tally = (Tally){tally->entered, tally->won, tally->beaten, ratio, contest, best->gc};
}

static Tally tally_of(const Summary *summary, const Ranking *ranking, const char *gc) {
    Tally tally = {0};
    for (guint i = 0; i < summary->contests->len; i++) {
        const Contest *contest = summary->contests->pdata[i];
        if (!g_str_equal(contest->machine, ranking->overall->machine) ||
            !contest_compares(contest, ranking->criterion->metric))
            continue;
        g_autoptr(GArray) standings = contest_rank(contest, ranking->criterion->metric, NULL);
        add_to_tally(&tally, contest, standings, gc);
    }
    return tally;
}

/* An average can hide the places where the order is the other way round, and who wins most often.
 */
static void say_exceptions(Finding *finding, const Summary *summary, const Ranking *ranking) {
    enum { MOST_TALLIED = 8 };
    const char *gc = finding->leaders->pdata[0], *most_often = gc;
    Tally own = tally_of(summary, ranking, gc), most = own;
    if (own.entered < 2)
        return;
    for (guint i = 0; i < MIN(ranking->overall->standings->len, MOST_TALLIED); i++) {
        Tally other = tally_of(summary, ranking, standing_at(ranking->overall, i)->gc);
        most_often = other.won > most.won ? standing_at(ranking->overall, i)->gc : most_often;
        most = other.won > most.won ? other : most;
    }
    g_string_append_printf(finding->text, "\n%s wins %u of %u cases outright", gc, own.won,
                           own.entered);
    g_autofree char *ratio = label_quantity(own.worst_ratio, UNIT_NUMBER);
    if (own.worst)
        g_string_append_printf(finding->text, ", and loses %u: by most, %s×, to %s on %s.",
                               own.beaten, ratio, own.winner, own.worst->title);
    else
        g_string_append(finding->text, ", and loses none.");
    if (most_often != gc)
        g_string_append_printf(finding->text, " But %s wins the most cases: %u.", most_often,
                               most.won);
}

static void say_cost(GPtrArray *clauses, const char *gc, const Ranking *other) {
    const Standing *own = standing_of(other->overall->standings, gc);
    if (!own || own->rank == 0 || leads(own, standing_at(other->overall, 0)))
        return;
    const Standing *best = first_ahead_of(other->overall, own);
    g_autofree char *ratio = label_quantity(standing_ratio(own, best).estimate.value, UNIT_NUMBER);
    g_ptr_array_add(clauses,
                    g_strdup_printf("%s× the %s of %s", ratio, other->criterion->noun, best->gc));
}

static bool never_frees(const Summary *summary, const char *gc) {
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (g_str_equal(configuration->gc, gc))
            return g_strcmp0(trial_text(configuration->settings, FIELD(gc_kind)), "none") == 0;
    }
    return false;
}

static void say_costs(Finding *finding, const Summary *summary, const Ranking *rankings,
                      guint count, guint own) {
    const guint most_leaders = 3;
    for (guint l = 0; l < MIN(finding->leaders->len, most_leaders); l++) {
        const char *gc = finding->leaders->pdata[l];
        g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < count; i++)
            if (i != own)
                say_cost(clauses, gc, &rankings[i]);
        g_autofree char *costs = label_join(clauses, MAX_NAMED);
        if (clauses->len)
            g_string_append_printf(finding->text, "\nChoosing %s costs %s.", gc, costs);
        if (never_frees(summary, gc))
            g_string_append_printf(finding->text, "\nNote that %s never frees memory.", gc);
    }
}

static bool all_ranked(const Overall *overall) {
    for (guint i = 0; i < overall->standings->len; i++)
        if (standing_at(overall, i)->rank == 0)
            return false;
    return true;
}

/* Returns whether there is a ranking to speak of. */
static bool say_basis(Finding *finding, const Ranking *ranking) {
    const Overall *overall = ranking->overall;
    const char *noun = ranking->criterion->noun;
    if (overall->standings->len == 0) {
        g_string_printf(finding->text, "There is no case in which every collector has a %s.", noun);
        return false;
    }
    const Standing *best = standing_at(overall, 0);
    g_autofree char *value = label_quantity(best->estimate.value, ranking->criterion->metric->unit);
    const char *mean = overall->contests > 1 ? " as a geometric mean" : "";
    if (overall->standings->len == 1)
        g_string_printf(finding->text, "Only %s has a %s (%s%s), so there is nothing to rank.",
                        best->gc, noun, value, mean);
    else if (!all_ranked(overall))
        g_string_printf(finding->text,
                        "%s had the %s %s (%s%s), but it takes %d repetitions to tell a "
                        "difference from noise.",
                        best->gc, superlative(ranking->criterion), noun, value, mean,
                        STATS_MIN_VALUES);
    return finding->text->len == 0;
}

/* A minimum heap is searched for once, to 2%, and has no interval. */
static void say_minimum_heap(Finding *finding, const Overall *overall) {
    const double precision = 1.02;
    const Standing *best = standing_at(overall, 0), *next = NULL;
    for (guint i = 0; i < overall->standings->len && !next; i++) {
        if (standing_at(overall, i)->estimate.value <= best->estimate.value * precision)
            g_ptr_array_add(finding->leaders, (gpointer)standing_at(overall, i)->gc);
        else
            next = standing_at(overall, i);
    }
    g_autofree char *names = label_join(finding->leaders, MAX_NAMED);
    g_autofree char *size = label_quantity(best->estimate.value, UNIT_BYTES);
    g_string_printf(finding->text, "%s %s the least heap: %s%s.", names,
                    finding->leaders->len > 1 ? "tie, within 2%, for" : "needs", size,
                    overall->contests > 1 ? " as a geometric mean" : "");
    if (next)
        g_string_append_printf(finding->text, " Next is %s, with %.2f× as much.", next->gc,
                               next->estimate.value / best->estimate.value);
}

static bool batches_agree(const Summary *summary, const char *machine) {
    for (guint i = 0; i < summary->contests->len; i++) {
        const Contest *contest = summary->contests->pdata[i];
        double batch = NAN;
        for (guint m = 0; g_str_equal(contest->machine, machine) && m < contest->members->len;
             m++) {
            double own =
                configuration_estimate(contest->members->pdata[m], FIELD(latency_batch)).value;
            if (islessgreater(own, batch))
                return false;
            batch = fmax(batch, own);
        }
    }
    return true;
}

static void add_rankings(GPtrArray *findings, const Summary *summary, const char *machine) {
    const Criterion *const CRITERIA[] = {&RATE, &SPEED, &SPACE, &PAUSE,
                                         summary_took_turns(summary) ? &TAIL_IN_TURNS : &TAIL};
    Ranking rankings[G_N_ELEMENTS(CRITERIA)];
    bool has_tail = batches_agree(summary, machine);
    guint count = 0;
    for (guint i = 0; i < G_N_ELEMENTS(CRITERIA) - !has_tail; i++) {
        g_autoptr(Overall) overall = summary_overall(summary, machine, CRITERIA[i]->metric);
        if (overall->contests + overall->left_out > 0 &&
            (CRITERIA[i] != &PAUSE || overall->standings->len > 0))
            rankings[count++] = (Ranking){CRITERIA[i], g_steal_pointer(&overall)};
    }
    for (guint i = 0; i < count; i++) {
        Finding *finding = findings_add(findings, rankings[i].criterion->topic);
        finding->is_answer = true;
        if (!say_basis(finding, &rankings[i]))
            continue;
        say_best(finding, &rankings[i]);
        if (finding->leaders->len > 0)
            say_exceptions(finding, summary, &rankings[i]);
        say_costs(finding, summary, rankings, count, i);
    }
    for (guint i = 0; i < count; i++)
        overall_free(rankings[i].overall);
    if (!has_tail)
        g_string_assign(findings_add(findings, TAIL.topic)->text,
                        "Not ranked: the collectors' latency samples are of unequal batches.");
}

/* The ok trial with the most of a measure, or NULL if none has any. */
static const Trial *trial_with_most(const Summary *summary, const char *machine,
                                    const Field *metric) {
    const Trial *worst = NULL;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented || !g_str_equal(configuration->machine, machine))
            continue;
        for (guint t = 0; t < configuration->ok->len; t++)
            if (trial_number(configuration->ok->pdata[t], metric) >
                (worst ? trial_number(worst, metric) : 0))
                worst = configuration->ok->pdata[t];
    }
    return worst;
}

static char *case_title(const Summary *summary, const Trial *trial) {
    g_autofree char *work = summary_work_title(summary, trial);
    return g_strjoin(", heap ", work, trial_text(trial, FIELD(heap_spec)), NULL);
}

static void add_stalls(GPtrArray *findings, const Summary *summary, const char *machine) {
    const Trial *worst = trial_with_most(summary, machine, FIELD(stall_total_ms));
    if (!worst)
        return;
    g_autofree char *stalled = label_quantity(trial_number(worst, FIELD(stall_total_ms)), UNIT_MS);
    g_autofree char *paused = label_quantity(trial_number(worst, FIELD(pause_total_ms)), UNIT_MS);
    double count = trial_number(worst, FIELD(stalls));
    g_autofree char *stalls =
        isnan(count) ? g_strdup("uncounted stalls") : label_count((guint)count, "stall");
    g_autofree char *work = case_title(summary, worst);
    g_string_printf(findings_add(findings, "Allocation stalls")->text,
                    "Pauses leave out the time that a thread waits for memory. The most in one "
                    "trial was %s in %s, beside %s of pauses, under %s (%s).",
                    stalled, stalls, paused, trial_text(worst, FIELD(gc)), work);
}

static void add_longest_pause(GPtrArray *findings, const Summary *summary, const char *machine) {
    const Trial *worst = trial_with_most(summary, machine, FIELD(pause_max_ms));
    if (!worst)
        return;
    g_autofree char *length = label_quantity(trial_number(worst, FIELD(pause_max_ms)), UNIT_MS);
    g_autofree char *work = case_title(summary, worst);
    g_string_printf(findings_add(findings, "Longest single pause")->text,
                    "The longest pause in any trial was %s, under %s (%s).%s", length,
                    trial_text(worst, FIELD(gc)), work,
                    trial_has_flag(worst, "disturbed")
                        ? " Other load disturbed that trial, and may be the cause."
                        : "");
}

static void add_caveats(GPtrArray *findings, const Summary *summary, const char *machine) {
    enum { FAILED, SKIPPED, INSTRUMENTED };
    struct {
        const char *what, *flags[2];
        guint count;
    } kinds[] = {
        [FAILED] = {.what = "failed"},
        [SKIPPED] = {.what = "skipped"},
        [INSTRUMENTED] = {.what = "run with --verify or --stress and so left out of every ranking"},
        {"that missed the collector's real-time promise", {"promise-missed"}, 0},
        {"disturbed by other load", {"disturbed"}, 0},
        {"with too few collections for steady pause figures", {"few-collections"}, 0},
        {"with pauses that are missing or unreadable", {"unread-pauses", "gap"}, 0},
        {"with more threads than CPUs", {"oversubscribed"}, 0},
        {"that went on long after their rivals in turns", {"uneven-turns"}, 0},
        {"that may have lost the caches to their rivals in turns", {"shared-cache"}, 0}};
    guint trials = 0;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *c = summary->configurations->pdata[i];
        if (!g_str_equal(c->machine, machine))
            continue;
        trials += c->trials->len;
        kinds[SKIPPED].count += c->statuses[TRIAL_SKIPPED];
        kinds[FAILED].count += c->trials->len - c->ok->len - c->statuses[TRIAL_SKIPPED];
        kinds[INSTRUMENTED].count += c->instrumented ? c->trials->len : 0;
        for (gsize k = INSTRUMENTED + 1; k < G_N_ELEMENTS(kinds); k++)
            for (guint t = 0; t < c->ok->len; t++)
                kinds[k].count +=
                    trial_has_flag(c->ok->pdata[t], kinds[k].flags[0]) ||
                    (kinds[k].flags[1] && trial_has_flag(c->ok->pdata[t], kinds[k].flags[1]));
    }
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].count)
            g_ptr_array_add(clauses, g_strdup_printf("%u %s", kinds[i].count, kinds[i].what));
    g_autofree char *all = label_count(trials, "trial");
    g_autofree char *list = label_join(clauses, G_N_ELEMENTS(kinds));
    if (clauses->len)
        g_string_printf(findings_add(findings, "Read with care")->text, "Of %s: %s.", all, list);
}

/* How many configurations of the machine are imported logs, or how many are not. */
static guint count_logs(const Summary *summary, const char *machine, bool logs) {
    guint count = 0;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        count +=
            g_str_equal(configuration->machine, machine) && subject_is_log(configuration) == logs;
    }
    return count;
}

/* A single log has findings of its own, which say all of this.
 * Trials at their minimum heaps ran in different heaps, so their other measures rank nothing. */
GPtrArray *findings_of_machine(const Summary *summary, const char *machine) {
    GPtrArray *findings = findings_new();
    bool measured = count_logs(summary, machine, false) > 0;
    if (!measured && count_logs(summary, machine, true) == 1)
        return findings;
    g_autoptr(Overall) heaps = summary_overall(summary, machine, HEAP.metric);
    if (heaps->standings->len) {
        Finding *finding = findings_add(findings, HEAP.topic);
        finding->is_answer = true;
        say_minimum_heap(finding, heaps);
    } else {
        if (measured)
            add_rankings(findings, summary, machine);
        add_longest_pause(findings, summary, machine);
        add_stalls(findings, summary, machine);
    }
    add_caveats(findings, summary, machine);
    return findings;
}
