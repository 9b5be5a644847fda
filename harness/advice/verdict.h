/* A verdict is the answer of `advise` as JSON. Its text and figures are made from that. */
#pragma once

#include "harness/advice/search.h"

/* Answers a question that needs no trial. `outcome` is "too-thin" or "none". */
json_t *verdict_without_trials(const Question *question, const Trace *trace, const char *outcome,
                               const char *answer);
json_t *verdict_new(const Search *search);

char *verdict_text(const json_t *verdict);
/* Returns an array of Figure. */
GPtrArray *verdict_figures(const json_t *verdict);
