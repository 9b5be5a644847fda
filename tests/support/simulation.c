#include "tests/support/simulation.h"

#include "results/analysis/gate.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define BUDGET 60
#define OUTLIER_SHARE 0.1
#define DRIFT_SPREAD 0.15
#define DRIFT_CLIMB 0.005
#define DRIFT_OWN_SPREAD 0.01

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
    while (repetitions
               ? *count < repetitions
               : *count < BUDGET && !stats_is_precise(values, *count, STATS_MEDIAN_PRECISION))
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

/* The machine's speed wanders: from one slot of time to the next it keeps most of its level, and
 * over a whole run it may also climb. Two trials in turns share their slots, and plain ones do not.
 */
typedef struct {
    gsl_rng *random;
    Drift drift;
    double level, climb;
} Machine;

static Machine machine_new(gsl_rng *random, Drift drift) {
    return (Machine){random, drift, gsl_ran_gaussian_ziggurat(random, DRIFT_SPREAD), 0};
}

static double next_slowness(Machine *machine) {
    const double memory = 0.8;
    machine->level =
        memory * machine->level +
        gsl_ran_gaussian_ziggurat(machine->random, DRIFT_SPREAD * sqrt(1 - memory * memory));
    machine->climb += DRIFT_CLIMB;
    return exp(machine->level + machine->climb);
}

/* The times of two equal contenders in one round, which runs them in a random order. */
static void run_round(Machine *machine, double *a, double *b) {
    double first = next_slowness(machine), second = next_slowness(machine);
    bool a_is_first = gsl_rng_uniform(machine->random) < 0.5;
    double shared = machine->drift.in_turns ? 0.49 : 0;
    double *times[] = {a_is_first ? a : b, a_is_first ? b : a};
    *times[0] = (1 - shared) * first + shared * second;
    *times[1] = (1 - shared) * second + shared * first;
    for (int i = 0; i < 2; i++)
        *times[i] *= draw(machine->random, machine->drift.noise, DRIFT_OWN_SPREAD);
}

PairedOutcome simulate_pairs(Drift drift, guint rounds, guint experiments, guint64 seed) {
    gsl_rng *random = random_new(seed);
    g_autofree double *arms = g_new(double, experiments),
                      *unpaired_arms = g_new(double, experiments);
    PairedOutcome outcome = {0};
    for (guint i = 0; i < experiments; i++) {
        Machine machine = machine_new(random, drift);
        double a[BUDGET], b[BUDGET], ratios[BUDGET];
        guint count = 0;
        for (; rounds ? count < rounds
                      : count < BUDGET && !stats_is_precise(ratios, count, STATS_RATIO_PRECISION);
             count++) {
            run_round(&machine, &a[count], &b[count]);
            ratios[count] = a[count] / b[count];
        }
        Estimate paired = stats_median(ratios, count);
        Estimate unpaired = stats_ratio(stats_median(a, count), stats_median(b, count));
        outcome.covered += (double)covers_one(paired) / experiments;
        outcome.mean_rounds += (double)count / experiments;
        arms[i] = sqrt(paired.high / paired.low) - 1;
        unpaired_arms[i] = sqrt(unpaired.high / unpaired.low) - 1;
    }
    outcome.arm = stats_percentile(arms, experiments, 0.5);
    outcome.unpaired_arm = stats_percentile(unpaired_arms, experiments, 0.5);
    gsl_rng_free(random);
    return outcome;
}

GateShares simulate_gates(Drift drift, double ratio, guint experiments, guint64 seed) {
    gsl_rng *random = random_new(seed);
    GateShares shares = {0};
    for (guint i = 0; i < experiments; i++) {
        Machine machine = machine_new(random, drift);
        g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
        GateOutcome outcome = GATE_INCONCLUSIVE;
        while (outcome == GATE_INCONCLUSIVE && ratios->len < BUDGET) {
            double a, b;
            run_round(&machine, &a, &b);
            g_array_append_val(ratios, (double){ratio * a / b});
            outcome = gate_judge(ratios, 1, 5, BETTER_LOWER, &(Estimate){0});
        }
        shares.passed += (double)(outcome == GATE_PASSED) / experiments;
        shares.regressed += (double)(outcome == GATE_REGRESSED) / experiments;
        shares.mean_rounds += (double)ratios->len / experiments;
    }
    gsl_rng_free(random);
    return shares;
}
