#include "results/analysis/score.h"

#include <math.h>

enum { MOST_ROUNDS = 1000, MOST_ITEMS = 64 };
#define POINTS 100

Estimate rounds_geometric_mean(const double *values, const double *weights, size_t items,
                               size_t rounds) {
    g_autofree double *means = g_new(double, rounds + 1);
    size_t complete = 0;
    for (size_t round = 0; round < rounds; round++) {
        double sum = 0, weight = 0;
        for (size_t item = 0; item < items; item++) {
            sum += weights[item] > 0 ? weights[item] * log(values[item * rounds + round]) : 0;
            weight += weights[item];
        }
        if (isfinite(sum / weight))
            means[complete++] = exp(sum / weight);
    }
    return complete ? stats_median(means, complete) : estimate_unknown();
}

static const json_t *plan_of(const Folder *folder) {
    return json_object_get(folder->manifest, "score");
}

int score_version(const Folder *folder) {
    return (int)json_integer_value(json_object_get(plan_of(folder), "version"));
}

static const char *text_of(const json_t *item, const char *key) {
    return json_string_value(json_object_get(item, key)) ?: "";
}

static const Configuration *find(const Summary *summary, const Folder *folder, const json_t *item,
                                 guint side) {
    const Configuration *found = NULL;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *each = summary->configurations->pdata[i];
        bool is_all = g_strcmp0(trial_text(each->settings, FIELD(threads_spec)), "all") == 0;
        if (trial_folder(each->settings) == folder && g_str_equal(each->gc, text_of(item, "gc")) &&
            g_strcmp0(trial_text(each->settings, FIELD(workload)), text_of(item, "workload")) ==
                0 &&
            is_all == (side == SCORE_ALL_THREADS))
            found = each;
    }
    return found;
}

/* All the threads do as much as one does alone, so a time counts that many times. A rate is of all
 * the threads already. */
static double points_of(const Trial *trial, const json_t *item) {
    const Field *metric = metric_find(text_of(item, "metric"));
    double share = (metric ? trial_number(trial, metric) : NAN) /
                   json_number_value(json_object_get(item, "reference"));
    return POINTS * (metric && metric->better == BETTER_HIGHER
                         ? share
                         : trial_number(trial, FIELD(threads)) / share);
}

/* Returns whether the item has a value. */
static bool fill_rounds(Score *score, const Configuration *configuration, const json_t *item,
                        double *values, size_t rounds) {
    bool has_value = false;
    for (size_t round = 0; round < rounds; round++)
        values[round] = NAN;
    if (configuration)
        score->threads =
            fmax(score->threads, trial_number(configuration->settings, FIELD(threads)));
    if (configuration && !configuration_competes(configuration))
        score->failed = configuration;
    for (guint t = 0;
         configuration && configuration_competes(configuration) && t < configuration->ok->len;
         t++) {
        const Trial *trial = configuration->ok->pdata[t];
        double rep = trial_number(trial, FIELD(rep));
        if (rep >= 1 && rep <= (double)rounds)
            has_value |= !isnan(values[(size_t)rep - 1] = points_of(trial, item));
    }
    return has_value;
}

static guint part_index(Score *score, const char *name) {
    guint index = 0;
    while (index < score->part_count && !g_str_equal(score->parts[index].name, name))
        index++;
    if (index == score->part_count && index < SCORE_MOST_PARTS)
        score->parts[score->part_count++].name = name;
    return index;
}

/* Each part weighs the same, and so does each item within its part. */
static void score_side(Score *score, const Summary *summary, const Folder *folder, guint side,
                       size_t rounds) {
    const json_t *items = json_object_get(plan_of(folder), "items");
    size_t count = MIN(json_array_size(items), MOST_ITEMS);
    g_autofree double *values = g_new(double, count *rounds + 1);
    guint parts[MOST_ITEMS], sizes[SCORE_MOST_PARTS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(items, i);
        sizes[parts[i] = part_index(score, text_of(item, "part"))]++;
        if (!fill_rounds(score, find(summary, folder, item, side), item, values + i * rounds,
                         rounds))
            score->lacking = text_of(item, "workload");
    }
    double weights[MOST_ITEMS] = {0};
    for (guint part = 0; part < score->part_count; part++) {
        for (size_t i = 0; i < count; i++)
            weights[i] = parts[i] == part;
        score->parts[part].sides[side] = rounds_geometric_mean(values, weights, count, rounds);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = 1.0 / sizes[parts[i]];
    score->total.sides[side] = rounds_geometric_mean(values, weights, count, rounds);
}

double score_uncertainty(const Score *score) {
    double factor = NAN;
    for (guint side = 0; side < SCORE_SIDES; side++) {
        Estimate total = score->total.sides[side];
        factor = fmax(factor, fmax(total.high / total.value, total.value / total.low));
    }
    return factor - 1;
}

Score score_of(const Summary *summary, const Folder *folder) {
    Score score = {.version = score_version(folder), .total.name = "score"};
    if (score.version == 0)
        return score;
    double rounds = 1;
    for (guint i = 0; i < folder->trials->len; i++) {
        rounds = fmax(rounds, trial_number(folder->trials->pdata[i], FIELD(rep)));
        score.disturbed_share +=
            trial_has_flag(folder->trials->pdata[i], "disturbed") / (double)folder->trials->len;
    }
    for (guint side = 0; side < SCORE_SIDES; side++)
        score_side(&score, summary, folder, side, (size_t)fmin(rounds, MOST_ROUNDS));
    score.is_noisy = score_uncertainty(&score) > SCORE_PRECISION ||
                     score.disturbed_share > SCORE_MOST_DISTURBED_SHARE;
    return score;
}
