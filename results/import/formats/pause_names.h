/* A PauseName describes a name that HotSpot prints after the word "Pause". */
#pragma once

#include "results/import/parsing/scan.h"

typedef struct {
    const char *prefix;
    const char *kind;       /* "other" for an unknown name; NULL for a phase inside a pause */
    const char *collector;  /* set if only one collector has this pause */
    bool starts_collection; /* if so, its GC number is the highest yet */
    bool ends_cycle;
} PauseName;

const PauseName *pause_name_find(const char *name);

/* Notes the run's collector, unless it is known, and what that collector's log can't tell. */
void pause_name_collector(JvmRun *run, const char *collector);
