/* Ranks with ties, within a contest and over all of a machine's. */
#include "results/analysis/summary.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

/* The geometric mean of the ratios in each contest, if all are paired. An unbounded configuration
 * is in several contests but was measured once, so their errors are taken to add up in full. */
static Ratio paired_over_cases(const Standing *a, const Standing *b) {
    guint cases = a->cases->len, count = 0, reps = G_MAXUINT;
    g_autofree Estimate *parts = g_new(Estimate, cases);
    g_autofree double *weights = g_new(double, cases);
    for (guint i = 0; i < cases; i++) {
        Ratio ratio = configuration_ratio(a->cases->pdata[i], b->cases->pdata[i], a->metric);
        if (!ratio.is_paired)
            return ratio;
        reps = MIN(reps, ratio.reps);
        if (i == 0 || (a->cases->pdata[i] != a->cases->pdata[i - 1] &&
                       b->cases->pdata[i] != b->cases->pdata[i - 1])) {
            weights[count] = 0;
            parts[count++] = ratio.estimate;
        }
        Estimate *part = &parts[count - 1];
        double share = 1 / ++weights[count - 1];
        *part = (Estimate){part->value * pow(ratio.estimate.value / part->value, share),
                           part->low * pow(ratio.estimate.low / part->low, share),
                           part->high * pow(ratio.estimate.high / part->high, share)};
    }
    return (Ratio){stats_geometric_mean(parts, weights, count), reps, true};
}

Ratio standing_ratio(const Standing *a, const Standing *b) {
    if (a->configuration)
        return configuration_ratio(a->configuration, b->configuration, a->metric);
    Ratio ratio = paired_over_cases(a, b);
    if (!ratio.is_paired)
        ratio.estimate = stats_ratio(a->estimate, b->estimate);
    return ratio;
}

static gboolean are_far_apart(const Standing *a, const Standing *b) {
    if (!(a->estimate.high < b->estimate.low || a->estimate.low > b->estimate.high))
        return FALSE;
    if (a->configuration)
        return samples_are_apart(configuration_sample(a->configuration, a->metric),
                                 configuration_sample(b->configuration, a->metric));
    return a->cases->len == 1 &&
           samples_are_apart(configuration_sample(a->cases->pdata[0], a->metric),
                             configuration_sample(b->cases->pdata[0], a->metric));
}

/* A ranking asks this of every pair, and most pairs are too far apart to need their ratio. */
Order standing_order(const Standing *a, const Standing *b) {
    Ratio ratio = are_far_apart(a, b) ? (Ratio){.is_paired = false} : standing_ratio(a, b);
    return ratio.is_paired ? stats_order_of_ratio(ratio.estimate)
                           : stats_order(a->estimate, b->estimate);
}

static int best_first(gconstpointer left, gconstpointer right, gpointer metric) {
    const Standing *a = left, *b = right;
    if (a->apart != b->apart)
        return a->apart - b->apart;
    int order = (a->score > b->score) - (a->score < b->score);
    return ((const Field *)metric)->better == BETTER_HIGHER ? -order : order;
}

static const Standing *reference_of(const GArray *standings, const Standing *standing,
                                    const char *baseline) {
    for (guint i = 0; i < standings->len; i++) {
        const Standing *other = &g_array_index(standings, Standing, i);
        if (other->apart == standing->apart && (!baseline || strcmp(other->gc, baseline) == 0))
            return other;
    }
    return NULL;
}

/* Sorts by the paired ratios to the best, which can change who is best. Medians of ratios need not
 * be transitive, so the passes are limited. */
static void sort(GArray *standings, const Field *metric) {
    enum { PASSES = 3 };
    for (guint i = 0; i < standings->len; i++)
        g_array_index(standings, Standing, i).score =
            g_array_index(standings, Standing, i).estimate.value;
    g_array_sort_with_data(standings, best_first, (gpointer)metric);
    for (int pass = 0; pass < PASSES; pass++) {
        gboolean best_changed = FALSE;
        for (guint i = 0, first = 0; i < standings->len; i++) {
            Standing *standing = &g_array_index(standings, Standing, i);
            first = standing->apart == g_array_index(standings, Standing, first).apart ? first : i;
            const Standing *best = &g_array_index(standings, Standing, first);
            Ratio ratio = standing_ratio(standing, best);
            standing->score = ratio.is_paired ? best->estimate.value * ratio.estimate.value
                                              : standing->estimate.value;
            best_changed |= best_first(standing, best, (gpointer)metric) < 0;
        }
        g_array_sort_with_data(standings, best_first, (gpointer)metric);
        if (!best_changed)
            break;
    }
}

static void place(GArray *standings, const Field *metric) {
    Order beaten = metric->better == BETTER_HIGHER ? ORDER_LOWER : ORDER_HIGHER;
    g_autofree gboolean *unknown = g_new0(gboolean, standings->len + 1);
    for (guint i = 0; i < standings->len; i++) {
        Standing *a = &g_array_index(standings, Standing, i);
        for (guint j = i + 1; j < standings->len; j++) {
            Standing *b = &g_array_index(standings, Standing, j);
            if (a->apart != b->apart)
                break;
            Order order = standing_order(a, b);
            if (order == ORDER_UNKNOWN) {
                unknown[i] = unknown[j] = TRUE;
            } else if (order == ORDER_TIE) {
                a->last_rank++;
                b->last_rank++;
            } else {
                (order == beaten ? a : b)->rank++;
            }
        }
        /* So far these two have counted those ahead of it and its ties. */
        a->tied = a->last_rank > 0;
        a->rank = unknown[i] ? 0 : a->rank + 1;
        a->last_rank = unknown[i] ? 0 : a->rank + a->last_rank;
    }
}

static void rank(GArray *standings, const Field *metric, const char *baseline) {
    sort(standings, metric);
    place(standings, metric);
    for (guint i = 0; i < standings->len; i++) {
        Standing *standing = &g_array_index(standings, Standing, i);
        const Standing *reference = reference_of(standings, standing, baseline);
        standing->is_reference = reference == standing;
        standing->ratio = reference ? (Estimate){1, 1, 1} : estimate_unknown();
        if (!reference || standing->is_reference)
            continue;
        Ratio ratio = standing_ratio(standing, reference);
        standing->ratio = ratio.estimate;
        standing->is_paired = ratio.is_paired;
        standing->judgement = judgement_of(ratio.estimate, ratio.reps, metric);
    }
}

Standing standing_unranked(const Configuration *configuration, const Field *metric) {
    return (Standing){
        .configuration = configuration,
        .gc = configuration->gc,
        .metric = metric,
        .estimate = configuration_estimate(configuration, metric),
        .apart = (metric->needs & NEEDS_GC_TIME) &&
                 trial_is(configuration->settings, FIELD(gc_time_estimated)),
    };
}

static GArray *entrants(const Contest *contest, const Field *metric) {
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(Standing));
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        Standing standing = standing_unranked(member, metric);
        if (configuration_competes(member) && !isnan(standing.estimate.value))
            g_array_append_val(standings, standing);
    }
    return standings;
}

gboolean contest_is_heap_search(const Contest *contest) {
    for (guint i = 0; i < contest->members->len; i++)
        if (configuration_has_minimum_heap(contest->members->pdata[i]))
            return TRUE;
    return FALSE;
}

/* On a schedule, time goes on waiting; and a search leaves each collector at a rate of its own. */
gboolean contest_compares(const Contest *contest, const Field *metric) {
    Pace pace = trial_pace(contest->settings);
    if (pace == PACE_HIGHEST || metric == FIELD(max_rate))
        return pace == PACE_HIGHEST && metric == FIELD(max_rate);
    return pace == PACE_FULL || !(metric == FIELD(wall_s) || metric == FIELD(cpu_s));
}

char *standing_rank_text(const Standing *standing) {
    if (!standing || !standing->rank)
        return g_strdup("-");
    return standing->tied ? g_strdup_printf("%u-%u", standing->rank, standing->last_rank)
                          : g_strdup_printf("%u", standing->rank);
}

GArray *contest_rank(const Contest *contest, const Field *metric, const char *baseline) {
    GArray *standings = entrants(contest, metric);
    rank(standings, metric, baseline);
    return standings;
}

/* One collector's geometric mean over contests, each an array of Standing. An unbounded
 * configuration is in several contests but was measured once: it enters once, with more weight. */
static Standing overall_standing(const GPtrArray *contests, const char *gc, const Field *metric) {
    g_autofree Estimate *estimates = g_new(Estimate, contests->len);
    g_autofree double *weights = g_new0(double, contests->len);
    size_t count = 0;
    Standing overall = {.cases = g_ptr_array_new(), .gc = gc, .metric = metric};
    const Configuration *previous = NULL;
    for (guint c = 0; c < contests->len; c++) {
        const GArray *standings = contests->pdata[c];
        for (guint i = 0; i < standings->len; i++) {
            const Standing *standing = &g_array_index(standings, Standing, i);
            if (strcmp(standing->gc, gc) != 0)
                continue;
            if (count == 0 || standing->configuration != previous)
                estimates[count++] = standing->estimate;
            weights[count - 1]++;
            previous = standing->configuration;
            g_ptr_array_add(overall.cases, (gpointer)previous);
            overall.apart = standing->apart;
            break;
        }
    }
    overall.estimate = stats_geometric_mean(estimates, weights, count);
    return overall;
}

static gboolean all_finished(const GArray *standings, const GPtrArray *contenders) {
    g_autoptr(GPtrArray) finishers = g_ptr_array_new();
    for (guint i = 0; i < standings->len; i++)
        if (g_array_index(standings, Standing, i).estimate.value > 0)
            text_add_once(finishers, g_array_index(standings, Standing, i).gc);
    return finishers->len > 0 && finishers->len == contenders->len;
}

Overall *summary_overall(const Summary *summary, const char *machine, const Field *metric) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) contenders = g_ptr_array_new();
    for (guint c = 0; c < summary->contests->len; c++) {
        const Contest *contest = summary->contests->pdata[c];
        /* Nothing says that two logs did the same work. */
        if (strcmp(contest->machine, machine) != 0 ||
            !trial_text(contest->settings, FIELD(workload)) || !contest_compares(contest, metric))
            continue;
        GArray *standings = entrants(contest, metric);
        g_ptr_array_add(all, standings);
        for (guint i = 0; i < standings->len; i++)
            text_add_once(contenders, g_array_index(standings, Standing, i).gc);
    }
    g_autoptr(GPtrArray) finished = g_ptr_array_new();
    for (guint c = 0; c < all->len; c++)
        if (all_finished(all->pdata[c], contenders))
            g_ptr_array_add(finished, all->pdata[c]);

    Overall *overall = g_new(Overall, 1);
    *overall = (Overall){machine, finished->len, all->len - finished->len,
                         g_array_new(FALSE, FALSE, sizeof(Standing))};
    for (guint i = 0; finished->len && i < contenders->len; i++) {
        Standing standing = overall_standing(finished, contenders->pdata[i], metric);
        g_array_append_val(overall->standings, standing);
    }
    rank(overall->standings, metric, summary->baseline);
    return overall;
}

void overall_free(Overall *overall) {
    if (!overall)
        return;
    for (guint i = 0; i < overall->standings->len; i++)
        g_ptr_array_unref(g_array_index(overall->standings, Standing, i).cases);
    g_array_unref(overall->standings);
    g_free(overall);
}
