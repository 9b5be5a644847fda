/* The names that HotSpot gives its pauses, after the word "Pause". */
#pragma once

#include "results/import/parsing/scan.h"

typedef struct {
    const char *prefix;
    const char *kind;       /* "other" for a name that is new; NULL for a phase inside a pause */
    const char *collector;  /* where only one has this pause */
    bool starts_collection; /* and so has the highest number yet */
    bool ends_cycle;
} PauseName;

const PauseName *pause_name_find(const char *name);

/* Notes the run's collector, unless it is known, and what that collector's log can't tell. */
void pause_name_collector(JvmRun *run, const char *collector);
