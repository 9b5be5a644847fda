/* The answer of `advise`, as JSON, and the text and figures that follow from that. */
#pragma once

#include "harness/advice/search.h"

/* For a question that is answered without any trial. `outcome` is "too-thin" or "none". */
json_t *verdict_without_trials(const Question *question, const char *outcome, const char *answer);
json_t *verdict_new(const Search *search);

char *verdict_text(const json_t *verdict);
/* An array of Figure. */
GPtrArray *verdict_figures(const json_t *verdict);
