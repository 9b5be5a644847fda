#include "results/analysis/gains.h"

#include <math.h>

static double median_of(const Configuration *configuration, const Field *metric) {
    return configuration_estimate(configuration, metric).value;
}

/* Under weak scaling, a machine with more CPUs does more work. */
static double work_of(const Configuration *configuration) {
    double iterations = median_of(configuration, FIELD(iterations));
    return iterations > 0 ? iterations : 1;
}

double gain_ratio(const Gain *gain, ConfigurationFigure *figure, gconstpointer data) {
    double sum = 0, count = 0;
    for (guint i = 0; i < gain->matches->len; i++) {
        const Match *match = gain->matches->pdata[i];
        double logarithm = log(figure(match->other, data) / figure(match->reference, data));
        sum += isfinite(logarithm) ? logarithm : 0;
        count += isfinite(logarithm) != 0;
    }
    return exp(sum / count);
}

static double paused_s(const Configuration *configuration) {
    return trial_is(configuration->settings, FIELD(pauses_observed))
               ? median_of(configuration, FIELD(gc_time_s))
               : NAN;
}

static double mutator_speed(const Configuration *configuration, gconstpointer data G_GNUC_UNUSED) {
    return work_of(configuration) /
           (median_of(configuration, FIELD(wall_s)) - paused_s(configuration));
}

/* Pauses that take next to no time would sway the mean, and explain nothing. */
static double collector_speed(const Configuration *configuration,
                              gconstpointer data G_GNUC_UNUSED) {
    const double least_share = 0.01;
    double time_s = paused_s(configuration);
    return time_s >= least_share * median_of(configuration, FIELD(wall_s))
               ? work_of(configuration) / time_s
               : NAN;
}

/* The interval of one side's mean time, about a value of 1. */
static Estimate drift_of(const GPtrArray *matches, bool of_reference) {
    size_t rounds = G_MAXUINT;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        rounds = MIN(rounds, (of_reference ? match->reference : match->other)->ok->len);
    }
    g_autofree double *values = g_new(double, matches->len *rounds),
                      *weights = g_new(double, matches->len);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        const GPtrArray *ok = (of_reference ? match->reference : match->other)->ok;
        weights[i] = 1;
        for (size_t round = 0; round < rounds; round++)
            values[i * rounds + round] = trial_number(ok->pdata[round], FIELD(wall_s));
    }
    Estimate mean = rounds_geometric_mean(values, weights, matches->len, rounds);
    return estimate_scaled(mean, 1 / mean.value);
}

/* The interval is the wider of two: one takes the matches as independent, and one allows for drift.
 */
static Estimate speed_of(const GPtrArray *matches) {
    if (matches->len == 0)
        return estimate_unknown();
    g_autofree Estimate *speeds = g_new(Estimate, matches->len);
    g_autofree double *weights = g_new(double, matches->len);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        speeds[i] = estimate_scaled(stats_ratio(match->before, match->after),
                                    work_of(match->other) / work_of(match->reference));
        weights[i] = 1;
    }
    Estimate speed = stats_geometric_mean(speeds, weights, matches->len);
    Estimate drifting = estimate_scaled(
        stats_ratio(drift_of(matches, true), drift_of(matches, false)), speed.value);
    return isnan(speed.low) ? speed
                            : (Estimate){speed.value, fmin(speed.low, drifting.low),
                                         fmax(speed.high, drifting.high)};
}

static bool tells_speed(const Comparison *comparison, const Match *match) {
    return comparison->metric == FIELD(wall_s) && !comparison->summary->baseline &&
           match->ratio.value > 0 && trial_pace(match->other->settings) == PACE_FULL &&
           trial_text(match->other->settings, FIELD(workload));
}

static void gain_clear(gpointer gain) {
    g_ptr_array_unref(((Gain *)gain)->matches);
}

static void find_gains(Standpoint *self, const Comparison *comparison) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < comparison->matches->len; i++) {
        Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != self->folder || !tells_speed(comparison, match))
            continue;
        Gain gain = {.gc = match->other->gc,
                     .threads_spec =
                         trial_text(match->other->settings, FIELD(threads_spec)) ?: "1"};
        g_autofree char *key = g_strjoin("\n", gain.gc, gain.threads_spec, NULL);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            gain.matches = g_ptr_array_new();
            place = g_array_append_val(self->gains, gain)->len;
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
        }
        g_ptr_array_add(g_array_index(self->gains, Gain, place - 1).matches, match);
        g_ptr_array_add(all, match);
    }
    for (guint i = 0; i < self->gains->len; i++) {
        Gain *gain = &g_array_index(self->gains, Gain, i);
        gain->total = speed_of(gain->matches);
        gain->mutator = gain_ratio(gain, mutator_speed, NULL);
        gain->collector = gain_ratio(gain, collector_speed, NULL);
    }
    self->speed = speed_of(all);
}

static int by_threads_then_name(gconstpointer left, gconstpointer right) {
    const Gain *a = left, *b = right;
    return strverscmp(a->threads_spec, b->threads_spec) ?: strverscmp(a->gc, b->gc);
}

/* The median, over the configurations, of the standard deviation of the logarithm of the wall time.
 */
static double noise_of(const Summary *summary, const Folder *folder) {
    g_autoptr(GArray) spreads = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *each = summary->configurations->pdata[i];
        if (trial_folder(each->settings) != folder || each->ok->len < STATS_MIN_VALUES)
            continue;
        double sum = 0, squares = 0, count = each->ok->len;
        for (guint t = 0; t < each->ok->len; t++) {
            double logarithm = log(trial_number(each->ok->pdata[t], FIELD(wall_s)));
            sum += logarithm;
            squares += logarithm * logarithm;
        }
        double spread = sqrt(fmax(squares - sum * sum / count, 0) / (count - 1));
        g_array_append_val(spreads, spread);
    }
    return stats_percentile((double *)(void *)spreads->data, spreads->len, 0.5);
}

static void standpoint_clear(gpointer standpoint) {
    g_array_unref(((Standpoint *)standpoint)->gains);
}

GArray *standpoints_new(const Comparison *comparison) {
    const Summary *summary = comparison->summary;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Standpoint));
    g_array_set_clear_func(all, standpoint_clear);
    for (guint f = 0; f < summary->results->folders->len; f++) {
        const Folder *folder = summary->results->folders->pdata[f];
        Standpoint self = {.folder = folder,
                           .score = score_of(summary, folder),
                           .speed = {1, 1, 1},
                           .one_thread_speed = {1, 1, 1},
                           .gains = g_array_new(FALSE, FALSE, sizeof(Gain)),
                           .noise = noise_of(summary, folder)};
        g_array_set_clear_func(self.gains, gain_clear);
        const Score *first = f ? &g_array_index(all, Standpoint, 0).score : &self.score;
        bool mixes_versions =
            first->version && self.score.version && first->version != self.score.version;
        if (f > 0 && !mixes_versions)
            find_gains(&self, comparison);
        if (mixes_versions)
            self.speed = estimate_unknown();
        g_array_sort(self.gains, by_threads_then_name);
        self.is_of_scores = first->version && first->version == self.score.version &&
                            !first->lacking && !self.score.lacking &&
                            (f == 0 || self.gains->len > 0);
        if (f > 0)
            self.one_thread_speed = self.is_of_scores
                                        ? stats_ratio(self.score.total.sides[SCORE_ONE_THREAD],
                                                      first->total.sides[SCORE_ONE_THREAD])
                                        : estimate_unknown();
        if (f > 0 && self.is_of_scores)
            self.speed = stats_ratio(self.score.total.sides[SCORE_ALL_THREADS],
                                     first->total.sides[SCORE_ALL_THREADS]);
        g_array_append_val(all, self);
    }
    return all;
}
