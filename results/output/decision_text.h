/* These put a decision into words, for the terminal and for the report alike. */
#pragma once

#include "results/analysis/decision.h"
#include "results/output/page.h"

/* A Pick is one thing to say: the fastest setting, the smallest, or that nothing matters. */
typedef struct {
    const char *topic;
    const Configuration *choice; /* NULL where there is nothing to choose */
    char *text;
    char *shell_line, *unit_line; /* NULL where nothing is to be set */
} Pick;

/* Returns an array of Pick. */
GArray *decision_picks(const Summary *summary, const Decision *decision);
char *decision_title(const Summary *summary, const Decision *decision);

/* Puts the findings of the machine's commands, and then the decisions. */
void decision_put_all(Page *page, const Summary *summary, const char *machine);
