/* The recorded settings that differ between the folders of a comparison. */
#pragma once

#include "results/analysis/matching.h"

typedef enum { OF_HARDWARE, OF_SETTINGS, OF_THE_BUILD } DifferenceKind;

typedef struct {
    char *name;        /* "machine.kernel", "gen: gc_options.nursery" */
    GPtrArray *values; /* a string for each folder */
    DifferenceKind kind;
} Difference;

/* Returns an array of Difference, in the order of their kinds. */
GPtrArray *differences_find(const Summary *summary, const GPtrArray *matches, const Field *metric);
/* Returns a sentence on those of the build, or NULL if there is none. */
char *differences_of_the_build(const GPtrArray *differences);
