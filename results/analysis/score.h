/* A machine's score, from a folder of the suite `score`. docs/machines.md defines it. */
#pragma once

#include "results/analysis/summary.h"

enum { SCORE_ONE_THREAD, SCORE_ALL_THREADS, SCORE_SIDES, SCORE_MOST_PARTS = 16 };
/* A score is noisy if its interval reaches further than this from it, */
#define SCORE_PRECISION 0.03
/* or if other load disturbed more than this share of its trials. */
#define SCORE_MOST_DISTURBED_SHARE 0.1

typedef struct {
    const char *name;
    Estimate sides[SCORE_SIDES];
} ScorePart;

typedef struct {
    int version; /* 0 if the folder is no score, and then nothing else is set */
    ScorePart total, parts[SCORE_MOST_PARTS];
    guint part_count;
    double threads;
    const Configuration *failed; /* why a figure is missing, or NULL */
    const char *lacking;         /* the workload of an item that has no value, or NULL */
    bool is_noisy;
    double disturbed_share; /* of its trials */
} Score;

Score score_of(const Summary *summary, const Folder *folder);
/* Returns how far the score's intervals reach from it, as a share, or NAN if it has none. */
double score_uncertainty(const Score *score);
/* Returns 0 if the folder is no score. */
int score_version(const Folder *folder);

/* Items of one run meet the same drift, which intervals of single items would hide. So this is the
 * geometric mean of each round, and then the median of the rounds. `values` has `rounds` for each
 * item, and a round that lacks any is left out. */
Estimate rounds_geometric_mean(const double *values, const double *weights, size_t items,
                               size_t rounds);
