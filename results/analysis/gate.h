/* Whether any collector is worse than the baseline by more than a limit, judged from the rounds
 * that they shared. A gate may be looked at after every round, and borrows from its summary. */
#pragma once

#include "results/analysis/summary.h"

/* In the order in which they override one another. */
typedef enum {
    GATE_PASSED,
    GATE_INCONCLUSIVE,
    GATE_UNMEASURED, /* the baseline failed, or one of the two was skipped or lacks the metric */
    GATE_REGRESSED,
    GATE_OUTCOMES,
} GateOutcome;

extern const char *const GATE_OUTCOME_NAMES[GATE_OUTCOMES];

/* One collector against the baseline, on one piece of work. */
typedef struct {
    const Contest *contest;
    const Configuration *configuration;
    const Configuration *baseline; /* NULL if it is not in the contest */
    Estimate ratio;
    guint rounds;
    GateOutcome outcome;
    char *reason; /* not NULL where there is no ratio to judge, so that more rounds can't help */
} GateCheck;

typedef struct {
    const Summary *summary;
    double percent;
    GArray *checks; /* GateCheck */
    GateOutcome outcome;
} Gate;

/* The summary must have a baseline. Each contest is judged by its own metric. */
Gate *gate_new(const Summary *summary, double percent);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Judges the ratios of the rounds so far, in one of a gate's `checks` comparisons. */
GateOutcome gate_judge(const GArray *ratios, guint checks, double percent, Better better,
                       Estimate *ratio);
