/* Which setting to give a user's command: the fastest and the smallest over all its collectors,
 * heaps and settings of huge pages. A decision borrows from its Summary. */
#pragma once

#include "results/analysis/summary.h"

/* A difference in memory below this share is not worth a change. For time it is JUDGEMENT_MARGIN.
 */
#define DECISION_MEMORY_MARGIN 0.05

/* A Lead is how the settings compare by one measure. */
typedef struct {
    const Field *metric;
    double margin;
    /* Where the usual setting is within the margin of the best one, that is the choice. */
    const Configuration *choice;
    GPtrArray *alike;   /* Configuration: the others that are within the margin of the best */
    GPtrArray *unknown; /* Configuration: those that may be within it, as far as the noise tells */
} Lead;

typedef struct {
    GPtrArray *settings;        /* Configuration; at least two, and all of their trials are ok */
    const Configuration *usual; /* the one that sets nothing, or NULL */
    Lead time, memory;
} Decision;

/* Returns a Decision for each command on the machine that has two settings to choose from. */
GPtrArray *decisions_new(const Summary *summary, const char *machine);

/* Whether no setting differs from the choice by enough to matter. */
static inline bool lead_is_level(const Decision *decision, const Lead *lead) {
    return lead->alike->len + 1 == decision->settings->len;
}
