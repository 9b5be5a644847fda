#include "results/analysis/judgement.h"

#include <math.h>

enum { MOST_REPS = 100000 };

static bool is_speed(const Field *metric) {
    return metric == FIELD(wall_s) || metric == FIELD(cpu_s) || metric == FIELD(ns_per_object) ||
           metric == FIELD(max_rate) || metric == FIELD(lbo_wall) || metric == FIELD(lbo_cpu);
}

/* If the ratio stays where it is, its interval must shrink until it leaves out 1 or fits within the
 * margin, whichever comes first. */
static guint reps_to_settle(Estimate ratio, guint reps) {
    if (reps < STATS_MIN_VALUES)
        return STATS_MIN_VALUES - reps;
    double distance = fabs(log(ratio.value)), arm = log(ratio.high / ratio.low) / 2;
    if (!isfinite(arm) || !isfinite(distance))
        return reps;
    double wanted_arm = fmax(distance, log1p(JUDGEMENT_MARGIN) - distance);
    double deviation = arm / stats_median_arm(reps);
    guint more = 1;
    while (more < MOST_REPS && deviation * stats_median_arm(reps + more) > wanted_arm)
        more += more < 10 ? 1 : (guint)pow(10, floor(log10(more))) / 2;
    return more;
}

Judgement judgement_of(Estimate ratio, guint reps, const Field *metric) {
    if (isnan(ratio.value))
        return (Judgement){JUDGED_NOTHING, NULL, 0};
    if (ratio.low >= 1 / (1 + JUDGEMENT_MARGIN) && ratio.high <= 1 + JUDGEMENT_MARGIN)
        return (Judgement){JUDGED_SAME, "same", 0};
    Order order = stats_order_of_ratio(ratio);
    if (order == ORDER_TIE || order == ORDER_UNKNOWN)
        return (Judgement){JUDGED_INCONCLUSIVE, "inconclusive", reps_to_settle(ratio, reps)};
    if ((order == ORDER_HIGHER) == (metric->better == BETTER_HIGHER))
        return (Judgement){JUDGED_BETTER, is_speed(metric) ? "faster" : "better", 0};
    return (Judgement){JUDGED_WORSE, is_speed(metric) ? "slower" : "worse", 0};
}

char *judgement_text(Judgement judgement) {
    return judgement.more_reps ? g_strdup_printf("%s (+%u)", judgement.word, judgement.more_reps)
                               : g_strdup(judgement.word ?: "n/a");
}
