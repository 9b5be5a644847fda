#include "results/analysis/lbo.h"

#include "results/analysis/configuration.h"

#include <math.h>

/* The part of a cost that is plainly the collector's. */
static const Field *cost_collecting(Cost cost) {
    return cost == COST_CYCLES ? metric_of_counter("cycles", PART_COLLECTOR)
           : cost == COST_CPU  ? FIELD(stw_cpu_s)
                               : FIELD(stw_wall_s);
}

/* The cost outside pauses. Only what was measured is subtracted, so the bound stays a bound. */
static Estimate distil(const Configuration *configuration, Cost cost) {
    g_autofree double *values = g_new(double, configuration->ok->len);
    size_t count = 0;
    for (guint i = 0; i < configuration->ok->len; i++) {
        const Trial *trial = configuration->ok->pdata[i];
        double collecting = trial_number(trial, cost_collecting(cost));
        if (isnan(collecting) || trial_is(trial, FIELD(gc_time_estimated)))
            collecting = 0;
        values[count] = trial_number(trial, cost_total(cost)) - collecting;
        count += values[count] > 0;
    }
    return count * 2 > configuration->ok->len ? stats_median(values, count) : estimate_unknown();
}

/* Paired, a total can come out a little under the least cost, which no overhead can be. */
static Estimate overhead(const Configuration *member, Cost cost, const Sample *baseline,
                         Estimate least) {
    Ratio paired = sample_ratio(configuration_sample(member, cost_total(cost)), baseline);
    Estimate ratio = paired.is_paired
                         ? paired.estimate
                         : stats_ratio(configuration_estimate(member, cost_total(cost)), least);
    return (Estimate){fmax(ratio.value, 1), ratio.low < 1 ? 1 : ratio.low,
                      ratio.high < 1 ? 1 : ratio.high};
}

static void compute_group(const GPtrArray *group, Cost cost) {
    const Configuration *baseline = NULL;
    Estimate least = {INFINITY, NAN, NAN};
    for (guint i = 0; i < group->len; i++) {
        Estimate distilled = distil(group->pdata[i], cost);
        if (distilled.value < least.value) {
            least = distilled;
            baseline = group->pdata[i];
        }
    }
    if (!baseline)
        return;
    bool is_estimated = trial_is(baseline->settings, FIELD(gc_time_estimated));
    g_autoptr(Sample) outside_pauses =
        sample_new(baseline->ok, cost_total(cost), is_estimated ? NULL : cost_collecting(cost));
    for (guint i = 0; i < group->len; i++) {
        Configuration *member = group->pdata[i];
        Estimate total = configuration_estimate(member, cost_total(cost));
        if (member == baseline && total.value == least.value && !isnan(total.low))
            member->lbo[cost] = (Lbo){{1, 1, 1}, baseline};
        else if (!isnan(total.value))
            member->lbo[cost] = (Lbo){overhead(member, cost, outside_pauses, least), baseline};
    }
}

void lbo_compute(GPtrArray *configurations) {
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < configurations->len; i++) {
        Configuration *configuration = configurations->pdata[i];
        for (Cost cost = 0; cost < COST_COUNT; cost++)
            configuration->lbo[cost] = (Lbo){estimate_unknown(), NULL};
        if (!configuration_competes(configuration) ||
            trial_pace(configuration->settings) != PACE_FULL)
            continue;
        g_autofree char *work = configuration_work_key(configuration);
        g_autofree char *key =
            g_strconcat(work, trial_text(configuration->settings, FIELD(runtime)), NULL);
        GPtrArray *group = g_hash_table_lookup(groups, key);
        if (!group)
            g_hash_table_insert(groups, g_steal_pointer(&key), group = g_ptr_array_new());
        g_ptr_array_add(group, configuration);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    for (gpointer group; g_hash_table_iter_next(&each, NULL, &group);)
        for (Cost cost = 0; cost < COST_COUNT; cost++)
            compute_group(group, cost);
}
