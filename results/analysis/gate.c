#include "results/analysis/gate.h"

#include <math.h>

/* The chance that any interval of a gate ever misses, on either side. */
#define RISK 0.05

const char *const GATE_OUTCOME_NAMES[GATE_OUTCOMES] = {"passed", "inconclusive", "unmeasured",
                                                       "regression"};

/* The mean decides in fewer rounds, unless there are outliers, which the median ignores. Each gets
 * half of the risk, so that the narrower interval may be taken. */
static Estimate estimate_ratio(const GArray *ratios, double risk) {
    const double *values = (const double *)(void *)ratios->data;
    Estimate mean = stats_sequential_mean(values, ratios->len, risk / 2);
    Estimate median = stats_sequential_median(values, ratios->len, risk / 2);
    return median.high / median.low < mean.high / mean.low ? median : mean;
}

GateOutcome gate_judge(const GArray *ratios, guint checks, double percent, Better better,
                       Estimate *ratio) {
    *ratio = estimate_ratio(ratios, RISK / checks);
    double least_loss = better == BETTER_HIGHER ? 1 - ratio->high : ratio->low - 1;
    double most_loss = better == BETTER_HIGHER ? 1 - ratio->low : ratio->high - 1;
    return least_loss > percent / 100   ? GATE_REGRESSED
           : most_loss <= percent / 100 ? GATE_PASSED
                                        : GATE_INCONCLUSIVE;
}

/* Why a configuration has no value to compare, or NULL. */
static char *why_unusable(const Configuration *configuration, const Field *metric) {
    if (!configuration_competes(configuration))
        return g_strdup_printf("%s ended as %s: %s", configuration->gc,
                               STATUS_NAMES[configuration_status(configuration)],
                               configuration_reason(configuration) ?: "no reason was given");
    if (isnan(configuration_estimate(configuration, metric).value))
        return g_strdup_printf("%s has no %s: %s", configuration->gc, metric_title(metric),
                               configuration_null_reason(configuration, metric));
    return NULL;
}

static void judge(GateCheck *check, const Gate *gate) {
    const Field *metric = check->contest->metric;
    const Configuration *own = check->configuration, *baseline = check->baseline;
    check->reason = baseline ? why_unusable(baseline, metric)
                             : g_strdup("the baseline did not run this work in this heap");
    if (!baseline || check->reason)
        return;
    if ((check->reason = why_unusable(own, metric))) {
        bool broke = !configuration_competes(own) && configuration_status(own) != TRIAL_SKIPPED;
        check->outcome = broke ? GATE_REGRESSED : GATE_UNMEASURED;
        return;
    }
    if ((metric->needs & NEEDS_GC_TIME) &&
        trial_is(own->settings, FIELD(gc_time_estimated)) !=
            trial_is(baseline->settings, FIELD(gc_time_estimated))) {
        check->reason = g_strdup("just one of the two values is an estimate");
        return;
    }
    g_autoptr(GArray) ratios =
        sample_ratios(configuration_sample(own, metric), configuration_sample(baseline, metric));
    check->rounds = ratios->len;
    for (guint i = 0; i < ratios->len && !check->reason; i++)
        if (!isfinite(log(g_array_index(ratios, double, i))))
            check->reason = g_strdup("in some round, just one of the two values was zero");
    if (!check->reason)
        check->outcome =
            gate_judge(ratios, gate->checks->len, gate->percent, metric->better, &check->ratio);
}

/* `seen` maps each configuration to the baseline that it last met. Two unbounded collectors meet
 * again at every heap size. */
static void add_checks(Gate *gate, const Contest *contest, GHashTable *seen) {
    const Configuration *baseline = NULL;
    for (guint i = 0; i < contest->members->len; i++)
        if (g_str_equal(((const Configuration *)contest->members->pdata[i])->gc,
                        gate->summary->baseline))
            baseline = contest->members->pdata[i];
    for (guint i = 0; i < contest->members->len; i++) {
        Configuration *member = contest->members->pdata[i];
        if (member == baseline || (baseline && (g_hash_table_lookup(seen, member) == baseline ||
                                                (configuration_is_skipped(baseline) &&
                                                 configuration_is_skipped(member)))))
            continue;
        g_hash_table_insert(seen, member, (gpointer)baseline);
        GateCheck check = {contest, member, baseline, estimate_unknown(), 0, GATE_UNMEASURED, NULL};
        g_array_append_val(gate->checks, check);
    }
}

Gate *gate_new(const Summary *summary, double percent) {
    Gate *gate = g_new(Gate, 1);
    *gate = (Gate){summary, percent, g_array_new(FALSE, FALSE, sizeof(GateCheck)), GATE_PASSED};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < summary->contests->len; i++)
        add_checks(gate, summary->contests->pdata[i], seen);
    for (guint i = 0; i < gate->checks->len; i++) {
        GateCheck *check = &g_array_index(gate->checks, GateCheck, i);
        judge(check, gate);
        gate->outcome = MAX(gate->outcome, check->outcome);
    }
    if (gate->checks->len == 0)
        gate->outcome = GATE_UNMEASURED;
    return gate;
}

void gate_free(Gate *gate) {
    for (guint i = 0; i < gate->checks->len; i++)
        g_free(g_array_index(gate->checks, GateCheck, i).reason);
    g_array_unref(gate->checks);
    g_free(gate);
}
