/* How often the statistics are right, on noise whose true median is known. */
#pragma once

#include <glib.h>

typedef enum { NOISE_NORMAL, NOISE_LOGNORMAL, NOISE_HEAVY, NOISE_OUTLIERS, NOISE_COUNT } Noise;

extern const char *const NOISE_NAMES[NOISE_COUNT];

/* Shares of the experiments. */
typedef struct {
    double median_covered;
    double ratio_covered; /* for two contenders, one with twice the noise */
    double false_winners; /* between two equal contenders */
    double mean_repetitions;
} Outcome;

/* `repetitions` 0 is --reps auto, with a budget of 60. `spread` is the noise's relative size. */
Outcome simulate(Noise noise, double spread, guint repetitions, guint experiments, guint64 seed);

/* How often two equal contenders get different ranks in a geometric mean over `groups`. */
double simulate_overall_winners(Noise noise, guint repetitions, guint groups, guint experiments,
                                guint64 seed);

/* A machine whose speed wanders by 15% and sinks by 1% a round. Each trial has 1% of `noise`
 * besides. */
typedef struct {
    Noise noise;
    gboolean in_turns;
} Drift;

typedef struct {
    double covered; /* the share of experiments in which the paired ratio's interval holds 1 */
    double arm, unpaired_arm; /* the median half-width of that interval, and of the unpaired one */
    double mean_rounds;
} PairedOutcome;

/* `rounds` 0 is --reps auto, with a budget of 60. */
PairedOutcome simulate_pairs(Drift drift, guint rounds, guint experiments, guint64 seed);

typedef struct {
    double passed, regressed, mean_rounds;
} GateShares;

/* Gates at 5% with a budget of 60 rounds, for a contender that takes `ratio` times as long. */
GateShares simulate_gates(Drift drift, double ratio, guint experiments, guint64 seed);
