#include "tests/support/simulation.h"

#include "results/base/stats.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define BUDGET 60
#define OUTLIER_SHARE 0.1

const char *const NOISE_NAMES[NOISE_COUNT] = {"normal", "lognormal", "heavy-tailed",
                                              "skewed with outliers"};

/* Each has a median of 1. The heavy tail is Student's t with two degrees of freedom, whose variance
 * is infinite. The last is a floor plus an exponential delay, and one time in ten a further 50% to
 * 200%, which always lands above the median. */
static double draw(gsl_rng *random, Noise noise, double spread) {
    if (noise == NOISE_NORMAL)
        return 1 + gsl_ran_gaussian_ziggurat(random, spread);
    if (noise == NOISE_LOGNORMAL)
        return exp(gsl_ran_gaussian_ziggurat(random, spread));
    if (noise == NOISE_HEAVY)
        return exp(spread * gsl_ran_tdist(random, 2));
    double median = 1 - spread * log(1 - 0.5 / (1 - OUTLIER_SHARE));
    double outlier = gsl_rng_uniform(random) < OUTLIER_SHARE ? gsl_ran_flat(random, 0.5, 2) : 0;
    return (1 + gsl_ran_exponential(random, spread) + outlier) / median;
}

static Estimate measure(gsl_rng *random, Noise noise, double spread, guint repetitions,
                        guint *count) {
    double values[BUDGET];
    *count = 0;
    while (repetitions ? *count < repetitions
                       : *count < BUDGET && !stats_is_precise(values, *count))
        values[(*count)++] = draw(random, noise, spread);
    return stats_median(values, *count);
}

static gboolean covers_one(Estimate estimate) {
    return estimate.low <= 1 && 1 <= estimate.high;
}

static gsl_rng *random_new(guint64 seed) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    return random;
}

Outcome simulate(Noise noise, double spread, guint repetitions, guint experiments, guint64 seed) {
    gsl_rng *random = random_new(seed);
    Outcome outcome = {0};
    double each = 1.0 / experiments;
    for (guint i = 0; i < experiments; i++) {
        guint count;
        Estimate noisier = measure(random, noise, 2 * spread, repetitions, &count);
        Estimate equal = measure(random, noise, spread, repetitions, &count);
        Estimate first = measure(random, noise, spread, repetitions, &count);
        outcome.median_covered += each * covers_one(first);
        outcome.ratio_covered += each * covers_one(stats_ratio(first, noisier));
        outcome.false_winners += each * (stats_order(first, equal) != ORDER_TIE);
        outcome.mean_repetitions += each * count;
    }
    gsl_rng_free(random);
    return outcome;
}

double simulate_overall_winners(Noise noise, guint repetitions, guint groups, guint experiments,
                                guint64 seed) {
    gsl_rng *random = random_new(seed);
    g_autofree Estimate *medians = g_new(Estimate, groups);
    g_autofree double *weights = g_new(double, groups);
    guint winners = 0, count;
    for (guint i = 0; i < experiments; i++) {
        Estimate means[2];
        for (int side = 0; side < 2; side++) {
            for (guint g = 0; g < groups; g++) {
                medians[g] = measure(random, noise, 0.05, repetitions, &count);
                weights[g] = 1;
            }
            means[side] = stats_geometric_mean(medians, weights, groups);
        }
        winners += stats_order(means[0], means[1]) != ORDER_TIE;
    }
    gsl_rng_free(random);
    return (double)winners / experiments;
}
