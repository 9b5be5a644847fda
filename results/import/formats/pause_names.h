/* A PauseName describes a name that HotSpot prints after the word "Pause". */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    const char *prefix;
    const char *kind;       /* "other" for an unknown name; NULL for a phase inside a pause */
    const char *collector;  /* set if only one collector has this pause */
    bool starts_collection; /* if so, its GC number is the highest yet */
    bool ends_cycle;
} PauseName;

const PauseName *pause_name_find(const char *name);

/* Returns the cause among the parentheses that start at `text`, which may be NULL. With
 * `has_subtype`, a first one such as "(Mixed)" is passed over. */
const char *pause_name_cause(Builder *builder, const char *text, bool has_subtype);

/* Returns the failure that a part of a pause's record tells of, such as "promotion failed". */
const char *pause_name_failure(const char *text, size_t length);

/* Notes the run's collector, unless it is known, and what that collector's log can't tell. */
void pause_name_collector(JvmRun *run, const char *collector);
