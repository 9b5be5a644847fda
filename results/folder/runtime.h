/* What analysis must know about each runtime. A stored folder names only the runtime, and its
 * worker may be absent. What it takes to run trials is in the worker's own description. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    bool shows_all_threads;      /* no collector thread can take the mutators' CPUs unseen */
    bool traces_each_collection; /* trace.csv has a row for each one */
    bool traces_to_the_end;      /* trace.csv of a workload ends with a sample of memory */
    /* How its objects differ from C's, for wherever it stands beside another runtime: under a
     * heading, in full, and short enough for a figure. */
    const char *heading, *note, *caption;
} Runtime;

/* A runtime that has no entry gets one that assumes nothing. */
const Runtime *runtime_find(const char *name);
