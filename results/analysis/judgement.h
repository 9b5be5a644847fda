/* A ratio in words: faster, slower, the same, or inconclusive. */
#pragma once

#include "results/base/stats.h"
#include "results/folder/fields.h"

/* Two values are the same if the whole interval of their ratio lies within this share of 1. */
#define JUDGEMENT_MARGIN 0.02

typedef enum {
    JUDGED_NOTHING, /* there is no ratio */
    JUDGED_INCONCLUSIVE,
    JUDGED_SAME,
    JUDGED_BETTER,
    JUDGED_WORSE,
} Judged;

typedef struct {
    Judged is;
    const char *word; /* NULL where there is no ratio */
    guint more_reps;  /* if it is inconclusive, about how many would settle it; otherwise 0 */
} Judgement;

/* The ratio is of a metric, and rests on `reps` repetitions. Only times and rates are "faster" or
 * "slower"; any other metric is "better" or "worse". */
Judgement judgement_of(Estimate ratio, guint reps, const Field *metric);

/* The word, or "inconclusive (+12)" with the repetitions; "n/a" where there is no ratio. */
char *judgement_text(Judgement judgement);
