/* The recorded settings that differ between the folders of a comparison. */
#pragma once

#include "results/analysis/matching.h"

typedef struct {
    char *name;        /* "machine.kernel", "gen: gc_options.nursery" */
    GPtrArray *values; /* a string for each folder */
} Difference;

/* Returns an array of Difference. */
GPtrArray *differences_find(const Summary *summary, const GPtrArray *matches, const Field *metric);
