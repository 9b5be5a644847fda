/* Pairs the configurations of two folders by what was requested. */
#pragma once

#include "results/analysis/summary.h"

typedef enum {
    CHANGE_UNKNOWN, /* no value, or too few repetitions to tell */
    CHANGE_TIE,
    CHANGE_BETTER,
    CHANGE_WORSE,
    CHANGE_BROKE, /* every trial was ok in the reference, and here some failed */
    CHANGE_FIXED,
    CHANGE_COUNT,
} Change;

/* One request, as it ran in the reference folder and in one other. */
typedef struct {
    char *title; /* the work and the heap, without the collector */
    const Configuration *reference;
    const Configuration *other;
    Estimate before; /* the metric in the reference */
    Estimate after;
    Estimate ratio; /* after / before */
    Change change;
    Judgement judgement;
    const char
        *why_unlike;     /* not NULL: the two values are of different events, and have no ratio */
    gboolean regression; /* set by comparison_gate() */
} Match;

typedef struct {
    char *title;
    const Configuration *configuration;
    const char *missing_from; /* a folder's name */
    char *reason;
    const char *namesake; /* a collector there, of the same name with other options; or NULL */
} Unmatched;

/* Adds a Match for each pair to `matches`, with only its title and its two configurations set, and
 * an Unmatched for each other configuration to `unmatched`. `renamed` maps collectors of the other
 * folder to the ones in the reference that they stand for, and may be NULL. */
void matching_pair(const Summary *summary, const Folder *reference, const Folder *other,
                   GHashTable *renamed, GPtrArray *matches, GPtrArray *unmatched);
