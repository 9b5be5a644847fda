#pragma once

#include "results/output/output.h"
#include "results/traces/diversity.h"

/* The CSV format has only the scores, and not the loadings. */
char *diversity_render(const Diversity *diversity, Format format);
/* Makes `dir` if need be, and writes diversity.json, scores.csv and loadings.csv. */
bool diversity_write(const Diversity *diversity, const char *dir, GError **error);
