/* Folders side by side. The first is the reference; a comparison borrows from its Results. */
#pragma once

#include "results/analysis/differences.h"

extern const char *const CHANGE_NAMES[CHANGE_COUNT];

/* Two collectors that swap places, beyond the noise in both folders. */
typedef struct {
    char *title;
    const char *folder; /* the name of the other folder */
    const char *was_ahead;
    const char *now_ahead;
} Reversal;

/* The geometric mean of one collector's ratios in one folder. */
typedef struct {
    const char *folder;
    const char *gc;
    guint matches;
    Estimate ratio;
    Change change;
    Judgement judgement;
} Trend;

typedef struct {
    Summary *summary; /* of all folders, each a machine of its own under the folder's name */
    const Field *metric;
    GPtrArray *matches;     /* Match, by folder and then in the summary's order */
    GPtrArray *unmatched;   /* Unmatched */
    GPtrArray *reversals;   /* Reversal */
    GPtrArray *differences; /* Difference */
    GPtrArray *trends;      /* Trend */
} Comparison;

/* Calls results_keep_apart(). A NULL `metric` stands for the usual one for such folders. With a
 * `baseline`, each value is first divided by that collector's in the same contest. `renamed` is
 * as for matching_pair(). */
Comparison *comparison_new(Results *results, const Field *metric, const char *baseline,
                           GHashTable *renamed);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* For people: the judgement of its ratio, unless it broke, was fixed, or is a small regression. */
char *match_verdict(const Match *match);

/* Marks and counts the regressions: matches that broke, or are worse beyond the noise and by more
 * than `percent`. With none, sets `error` if the data can't support a pass. */
guint comparison_gate(Comparison *comparison, double percent, GError **error);
