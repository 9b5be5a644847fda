/* Plausible result folders, made up from a seed and written through the real store. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Lists are comma-separated. A member left at zero takes the default in its comment. */
typedef struct {
    const char *label;      /* "testbox" */
    const char *collectors; /* "gen,marksweep,glibc"; each is 25% slower than the one before.
                               A name that holds "libc" or "alloc" behaves as malloc. */
    const char *workloads;  /* "paper" */
    const char *structures; /* "array" */
    const char *threads;    /* "1" */
    const char *counts;     /* "100000" */
    const char *heaps;      /* "64M"; whole numbers of M */
    guint reps;             /* 5 */
    guint32 seed;
    double slowdown;   /* 1: multiplies every time */
    double noise;      /* 0.01: the standard deviation of the logarithm of a time */
    gboolean counters; /* whether events were counted */
    guint pauses;      /* 40 in a trial */
    /* Called before a record is completed and stored, to change it. */
    void (*edit)(json_t *record);
} Synthetic;

/* Writes the folder `path`. Aborts on failure. */
void synthetic_write(const char *path, const Synthetic *spec);

/* A new temporary folder, and its removal with all it holds. */
char *scratch_new(void);
void scratch_remove(const char *path);
