#include "results/analysis/comparison.h"

#include "results/analysis/event_meaning.h"
#include "results/base/error.h"
#include "results/base/text.h"

#include <math.h>
#include <string.h>

const char *const CHANGE_NAMES[CHANGE_COUNT] = {"unknown", "tie",   "better",
                                                "worse",   "broke", "fixed"};

static void match_free(Match *match) {
    g_free(match->title);
    g_free(match);
}

static void unmatched_free(Unmatched *unmatched) {
    g_free(unmatched->title);
    g_free(unmatched->reason);
    g_free(unmatched);
}

static void reversal_free(Reversal *reversal) {
    g_free(reversal->title);
    g_free(reversal);
}

static gboolean higher_is_better(const Comparison *comparison) {
    return comparison->metric->better == BETTER_HIGHER;
}

static Change change_from(const Comparison *comparison, Estimate before, Estimate after) {
    Order order = stats_order(after, before);
    if (order == ORDER_UNKNOWN || order == ORDER_TIE)
        return order == ORDER_TIE ? CHANGE_TIE : CHANGE_UNKNOWN;
    return (order == ORDER_HIGHER) == higher_is_better(comparison) ? CHANGE_BETTER : CHANGE_WORSE;
}

/* Maps each configuration to its ratio to the baseline. An unbounded one that meets the baseline
 * at several heap sizes takes the last, which is the largest. */
static GHashTable *ratios_to_baseline(const Comparison *comparison) {
    GHashTable *ratios = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Summary *summary = comparison->summary;
    for (guint c = 0; summary->baseline && c < summary->contests->len; c++) {
        g_autoptr(GArray) standings =
            contest_rank(summary->contests->pdata[c], comparison->metric, summary->baseline);
        for (guint i = 0; i < standings->len; i++) {
            const Standing *standing = &g_array_index(standings, Standing, i);
            g_hash_table_insert(ratios, (gpointer)standing->configuration,
                                g_memdup2(&standing->ratio, sizeof(Estimate)));
        }
    }
    return ratios;
}

static Estimate value_of(const Comparison *comparison, GHashTable *ratios,
                         const Configuration *configuration) {
    const Estimate *ratio = g_hash_table_lookup(ratios, configuration);
    if (!configuration_competes(configuration) || (comparison->summary->baseline && !ratio))
        return estimate_unknown();
    return ratio ? *ratio : configuration_estimate(configuration, comparison->metric);
}

static guint reps_of(const Match *match) {
    return MIN(match->reference->ok->len, match->other->ok->len);
}

static void judge_matches(Comparison *comparison) {
    g_autoptr(GHashTable) ratios = ratios_to_baseline(comparison);
    for (guint i = 0; i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        match->before = value_of(comparison, ratios, match->reference);
        match->after = value_of(comparison, ratios, match->other);
        match->why_unlike =
            event_why_unlike(comparison->metric, trial_folder(match->reference->settings),
                             trial_folder(match->other->settings));
        match->ratio =
            match->why_unlike ? estimate_unknown() : stats_ratio(match->after, match->before);
        match->judgement = judgement_of(match->ratio, reps_of(match), comparison->metric);
        gboolean worked = configuration_competes(match->reference);
        if (worked != configuration_competes(match->other))
            match->change = worked ? CHANGE_BROKE : CHANGE_FIXED;
        else if (!match->why_unlike)
            match->change = change_from(comparison, match->before, match->after);
    }
}

/* A match with what a search over all pairs needs at hand. Its values ignore any baseline. */
typedef struct {
    const Match *match;
    Standing before, after;
} Rival;

static GArray *rivals_in(const Comparison *comparison, const Contest *contest,
                         GHashTable *matches) {
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    for (guint i = 0; i < contest->members->len; i++) {
        const Match *match = g_hash_table_lookup(matches, contest->members->pdata[i]);
        if (!match || match->why_unlike || !configuration_competes(match->reference) ||
            !configuration_competes(match->other))
            continue;
        Rival rival = {match, standing_unranked(match->reference, comparison->metric),
                       standing_unranked(match->other, comparison->metric)};
        g_array_append_val(rivals, rival);
    }
    return rivals;
}

/* Whether `a` beats `b` in the reference, and loses to it in the other folder. The medians alone
 * rule out most pairs, and are far cheaper to compare than the intervals. */
static gboolean is_overtaken(const Rival *a, const Rival *b, Order better) {
    double sign = better == ORDER_HIGHER ? 1 : -1;
    return sign * (a->before.estimate.value - b->before.estimate.value) > 0 &&
           sign * (b->after.estimate.value - a->after.estimate.value) > 0 &&
           a->before.apart == b->before.apart && a->after.apart == b->after.apart &&
           standing_order(&a->before, &b->before) == better &&
           standing_order(&b->after, &a->after) == better;
}

static void find_reversals(Comparison *comparison, const GArray *rivals, gboolean repeats_work) {
    Order better = higher_is_better(comparison) ? ORDER_HIGHER : ORDER_LOWER;
    const Rival *first = (const Rival *)(void *)rivals->data;
    for (guint i = 0; i < rivals->len; i++) {
        for (guint j = 0; j < rivals->len; j++) {
            const Match *a = first[i].match, *b = first[j].match;
            /* Two unbounded collectors meet again at every heap size. */
            if (!is_overtaken(&first[i], &first[j], better) ||
                (repeats_work && !a->other->heap_spec && !b->other->heap_spec))
                continue;
            Reversal *reversal = g_new(Reversal, 1);
            *reversal = (Reversal){g_strdup(a->other->heap_spec ? a->title : b->title),
                                   a->other->machine, a->other->gc, b->other->gc};
            g_ptr_array_add(comparison->reversals, reversal);
        }
    }
}

/* `matches` are those of the collector that have a ratio. */
static void add_trend(Comparison *comparison, const Folder *folder, const char *gc,
                      const GPtrArray *matches) {
    if (matches->len == 0)
        return;
    g_autofree Estimate *ratios = g_new(Estimate, matches->len);
    g_autofree double *weights = g_new(double, matches->len);
    guint reps = G_MAXUINT;
    for (guint i = 0; i < matches->len; i++) {
        ratios[i] = ((const Match *)matches->pdata[i])->ratio;
        weights[i] = 1;
        reps = MIN(reps, reps_of(matches->pdata[i]));
    }
    Estimate mean = stats_geometric_mean(ratios, weights, matches->len);
    Trend trend = {folder->name,
                   gc,
                   matches->len,
                   mean,
                   change_from(comparison, (Estimate){1, 1, 1}, mean),
                   judgement_of(mean, reps, comparison->metric)};
    g_ptr_array_add(comparison->trends, g_memdup2(&trend, sizeof trend));
}

static void survey_folder(Comparison *comparison, const Folder *folder) {
    g_autoptr(GHashTable) matches = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    g_autoptr(GHashTable) matches_by_gc =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != folder)
            continue;
        g_hash_table_insert(matches, (gpointer)match->reference, match);
        gpointer gc = (gpointer)match->other->gc;
        GPtrArray *own = g_hash_table_lookup(matches_by_gc, gc);
        if (!own) {
            g_hash_table_insert(matches_by_gc, gc, own = g_ptr_array_new());
            g_ptr_array_add(collectors, gc);
        }
        if (match->ratio.value > 0)
            g_ptr_array_add(own, match);
    }
    g_autoptr(GHashTable) works = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint c = 0; c < comparison->summary->contests->len; c++) {
        const Contest *contest = comparison->summary->contests->pdata[c];
        gboolean new_work =
            g_hash_table_add(works, configuration_work_key(contest->members->pdata[0]));
        g_autoptr(GArray) rivals = rivals_in(comparison, contest, matches);
        find_reversals(comparison, rivals, !new_work);
    }
    for (guint i = 0; i < collectors->len; i++)
        add_trend(comparison, folder, collectors->pdata[i],
                  g_hash_table_lookup(matches_by_gc, collectors->pdata[i]));
}

/* Times in a heap that barely suffices would mislead. */
static const Field *usual_metric(const Folder *reference) {
    for (guint i = 0; i < reference->trials->len; i++)
        if (trial_json(reference->trials->pdata[i], FIELD(min_heap_bytes)))
            return FIELD(min_heap_bytes);
    /* How long a log is says nothing about its collector. */
    if (reference->trials->len && trial_text(reference->trials->pdata[0], FIELD(source)))
        return FIELD(pause_max_ms);
    Pace fastest = reference->trials->len ? PACE_HIGHEST : PACE_FULL;
    for (guint i = 0; i < reference->trials->len; i++)
        fastest = MIN(fastest, trial_pace(reference->trials->pdata[i]));
    return PACE_METRICS[fastest];
}

Comparison *comparison_new(Results *results, const Field *metric, const char *baseline,
                           GHashTable *renamed) {
    results_keep_apart(results);
    metric = metric ?: usual_metric(results->folders->pdata[0]);
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .summary = summary_new(results, baseline),
        .metric = metric,
        .matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free),
        .unmatched = g_ptr_array_new_with_free_func((GDestroyNotify)unmatched_free),
        .reversals = g_ptr_array_new_with_free_func((GDestroyNotify)reversal_free),
        .trends = g_ptr_array_new_with_free_func(g_free),
    };
    const GPtrArray *folders = results->folders;
    for (guint f = 1; f < folders->len; f++)
        matching_pair(comparison->summary, folders->pdata[0], folders->pdata[f], renamed,
                      comparison->matches, comparison->unmatched);
    judge_matches(comparison);
    for (guint f = 1; f < folders->len; f++)
        survey_folder(comparison, folders->pdata[f]);
    comparison->differences = differences_find(comparison->summary, comparison->matches, metric);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->trends);
    g_ptr_array_unref(comparison->differences);
    g_ptr_array_unref(comparison->reversals);
    g_ptr_array_unref(comparison->unmatched);
    g_ptr_array_unref(comparison->matches);
    summary_free(comparison->summary);
    g_free(comparison);
}

char *match_verdict(const Match *match) {
    Judged is = match->judgement.is;
    return is == JUDGED_NOTHING || (is == JUDGED_SAME && match->regression)
               ? g_strdup(CHANGE_NAMES[match->change])
               : judgement_text(match->judgement);
}

static gboolean exceeds(const Comparison *comparison, const Match *match, double percent) {
    double loss = match->after.value - match->before.value;
    return (higher_is_better(comparison) ? -loss : loss) > match->before.value * percent / 100;
}

static gboolean can_pass(const Comparison *comparison, const Folder *folder, double percent,
                         GError **error) {
    guint compared = 0, doubtful = 0;
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != folder || match->why_unlike ||
            g_strcmp0(match->other->gc, comparison->summary->baseline) == 0)
            continue;
        compared += !isnan(match->before.value) && !isnan(match->after.value);
        doubtful += match->change == CHANGE_UNKNOWN && exceeds(comparison, match, percent);
    }
    if (compared == 0)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "cannot pass %s: no matching configuration has %s on both sides", folder->name,
                    comparison->metric->name);
    else if (doubtful)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "cannot pass %s: %u of %u look over %g%% worse, with too few repetitions to "
                    "tell that from noise; run with --reps %d or more",
                    folder->name, doubtful, compared, percent, STATS_MIN_VALUES);
    return compared > 0 && doubtful == 0;
}

/* What was not run could hold a regression. */
static gboolean is_finished(const Folder *folder, GError **error) {
    if (folder->unfinished)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "cannot pass: the run of %s is unfinished", folder->name);
    return !folder->unfinished;
}

/* A library whose file was renamed is most likely the very thing that was to be compared. */
static gboolean has_no_renamed_collector(const Comparison *comparison, GError **error) {
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        const Unmatched *unmatched = comparison->unmatched->pdata[i];
        if (!unmatched->namesake)
            continue;
        g_autofree char *pair =
            g_strconcat(summary_label(comparison->summary, unmatched->configuration->gc), "=",
                        summary_label(comparison->summary, unmatched->namesake), NULL);
        g_autofree char *quoted = g_shell_quote(pair);
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "cannot pass: %s and %s were not compared; pair them with --match %s, or leave "
                    "them out with --gc",
                    unmatched->configuration->gc, unmatched->namesake, quoted);
        return FALSE;
    }
    return TRUE;
}

guint comparison_gate(Comparison *comparison, double percent, GError **error) {
    guint regressions = 0;
    for (guint i = 0; i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        match->regression = match->change == CHANGE_BROKE ||
                            (match->change == CHANGE_WORSE && exceeds(comparison, match, percent));
        regressions += match->regression ? 1 : 0;
    }
    if (regressions > 0 || !has_no_renamed_collector(comparison, error))
        return regressions;
    const GPtrArray *folders = comparison->summary->results->folders;
    for (guint f = 0; f < folders->len; f++)
        if (!is_finished(folders->pdata[f], error) ||
            (f > 0 && !can_pass(comparison, folders->pdata[f], percent, error)))
            break;
    return regressions;
}
