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
