/* Ranks with ties, within a contest and over all of a machine's. */
#include "results/analysis/summary.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

static int best_first(gconstpointer left, gconstpointer right, gpointer metric) {
    const Standing *a = left, *b = right;
    if (a->apart != b->apart)
        return a->apart - b->apart;
    int order = (a->estimate.value > b->estimate.value) - (a->estimate.value < b->estimate.value);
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

static void place(Standing *standing, const GArray *standings, const Field *metric) {
    Order beaten = metric->better == BETTER_HIGHER ? ORDER_LOWER : ORDER_HIGHER;
    guint ahead = 0, ties = 0;
    gboolean known = TRUE;
    for (guint i = 0; i < standings->len; i++) {
        const Standing *other = &g_array_index(standings, Standing, i);
        if (other == standing || other->apart != standing->apart)
            continue;
        Order order = stats_order(standing->estimate, other->estimate);
        ahead += order == beaten;
        ties += order == ORDER_TIE;
        known &= order != ORDER_UNKNOWN;
    }
    standing->rank = known ? ahead + 1 : 0;
    standing->last_rank = known ? ahead + 1 + ties : 0;
    standing->tied = ties > 0;
}

static void rank(GArray *standings, const Field *metric, const char *baseline) {
    g_array_sort_with_data(standings, best_first, (gpointer)metric);
    for (guint i = 0; i < standings->len; i++) {
        Standing *standing = &g_array_index(standings, Standing, i);
        const Standing *reference = reference_of(standings, standing, baseline);
        if (reference == standing)
            standing->ratio = (Estimate){1, 1, 1};
        else
            standing->ratio = reference ? stats_ratio(standing->estimate, reference->estimate)
                                        : estimate_unknown();
        place(standing, standings, metric);
    }
}

static GArray *entrants(const Contest *contest, const Field *metric) {
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(Standing));
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        Standing standing = {
            .configuration = member,
            .gc = member->gc,
            .estimate = configuration_estimate(member, metric),
            .apart = (metric->needs & NEEDS_GC_TIME) &&
                     trial_is(member->settings, FIELD(gc_time_estimated)),
        };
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

const Field *contest_metric(const Contest *contest) {
    return contest_is_heap_search(contest) ? FIELD(min_heap_bytes)
                                           : PACE_METRICS[trial_pace(contest->settings)];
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
static Standing overall_standing(const GPtrArray *contests, const char *gc) {
    g_autofree Estimate *estimates = g_new(Estimate, contests->len);
    g_autofree double *weights = g_new0(double, contests->len);
    size_t count = 0;
    Standing overall = {.gc = gc};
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
        Standing standing = overall_standing(finished, contenders->pdata[i]);
        g_array_append_val(overall->standings, standing);
    }
    rank(overall->standings, metric, summary->baseline);
    return overall;
}

void overall_free(Overall *overall) {
    if (!overall)
        return;
    g_array_unref(overall->standings);
    g_free(overall);
}
