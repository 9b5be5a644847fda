#pragma once

/* What the data show, in plain sentences. Nobody wins unless the difference is beyond the noise. */

#include "results/analysis/comparison.h"
#include "results/events/pauses.h"

#include <stdbool.h>

typedef struct {
    char *topic;        /* "Fastest" */
    GPtrArray *leaders; /* the collectors that it singles out: one, several that tie, or none */
    GString *text;      /* a line for each paragraph */
    bool is_answer;     /* it names a winner, and so comes first on the page */
} Finding;

/* An array of Finding; and a new, empty one in it. */
GPtrArray *findings_new(void);
Finding *findings_add(GPtrArray *findings, const char *topic);
/* "1.23× (1.10–1.31)" */
char *findings_ratio(Estimate ratio);

GPtrArray *findings_of_machine(const Summary *summary, const char *machine);
/* Of one imported run, and its array of Pause. */
GPtrArray *findings_of_log(const Trial *trial, const GArray *pauses);
/* False where the log gives only sums of some pauses, so that the array lacks them. */
bool findings_log_lists_pauses(const Trial *trial);
GPtrArray *findings_of_comparison(const Comparison *comparison);
