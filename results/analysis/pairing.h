/* Ratios of trials that ran in the same round. Noise that fell on both cancels in their ratio. */
#pragma once

#include "results/base/stats.h"
#include "results/folder/trial.h"

/* The values of one configuration's trials, by round. */
typedef struct Sample Sample;

/* `trials` are ok ones. Each gives its `metric`, minus its value of `less` unless that is NULL or
 * unknown. The trials that are not of a run in rounds, such as logs, are left out. */
Sample *sample_new(const GPtrArray *trials, const Field *metric, const Field *less);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* An array of double: a over b in each round that both have, in order. Two zeros give 1. Where the
 * two took turns in different groups, each is first divided by the baseline that the groups share.
 */
GArray *sample_ratios(const Sample *a, const Sample *b);

typedef struct {
    Estimate estimate;
    guint reps; /* the rounds that were paired, or else the trials of the side with fewer */
    bool is_paired;
} Ratio;

/* The median of those ratios. It is not paired, and has no estimate, where some are zero or
 * infinite, or where there are too few for an interval that the trials alone would give. */
Ratio sample_ratio(const Sample *a, const Sample *b);

/* Whether each value of one is above each value of the other. */
bool samples_are_apart(const Sample *a, const Sample *b);
