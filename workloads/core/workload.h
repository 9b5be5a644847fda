/* What a workload declares, and the state of a thread that runs one. */
#pragma once

#include "gc/mutator.h"

typedef enum { STRUCTURE_TREEMAP, STRUCTURE_LIST, STRUCTURE_ARRAY, STRUCTURE_KINDS } structure_kind;
extern const char *const structure_names[STRUCTURE_KINDS + 1]; /* ends in null */

/* A list's array may be half as long again, and must still be one object. */
#define WORK_MAX_ITEMS UINT64_C(100000000)

/* What to run. It alone decides the checksum. */
typedef struct work {
    const struct workload *workload;
    gc_setting options[GC_MAX_OPTIONS];
    structure_kind structure;
    uint64_t items;
    uint64_t count, warmup, live_bytes; /* totals, or for each thread if `weak` */
    bool weak;
    unsigned threads;
    uint64_t seed;
    uint64_t rate; /* iterations a second, shared like the count; 0 for full speed */
} work;

/* Nominal and logical, for one thread. */
typedef struct work_size {
    uint64_t peak_live_bytes;
    uint64_t setup_bytes, setup_objects;
    uint64_t iteration_bytes, iteration_objects;
    uint64_t iteration_releases;
    uint64_t iteration_ns; /* roughly, under the fastest collector on a fast machine */
} work_size;

/* Under malloc, releases are timed now and then: timing each would take longer than most do. */
typedef struct release_sample {
    uint64_t countdown, mean_gap, random;
    uint64_t due;   /* releases up to and including the next to be timed */
    uint64_t timed; /* releases */
    int64_t timed_ns;
    int64_t exact_ns; /* of releases that stand only for themselves */
} release_sample;

#define RUNNER_STATE_BYTES 512

/* One mutator thread. The runners of a trial are one array. */
typedef struct runner {
    _Alignas(2 * GC_CACHE_LINE_BYTES) gc_mutator *mutator;
    uint64_t random, checksum;
    uint64_t strings, objects;
    _Atomic uint64_t finalized; /* a sum, since finalizers run in any order and on any thread */
    gc_handle scratch;
    release_sample releases;
    const work *work;
    unsigned index;
    _Alignas(2 *
             GC_CACHE_LINE_BYTES) char state[RUNNER_STATE_BYTES]; /* the workload's own; zeroed */
} runner;

/* All threads finish one step before any starts the next. */
typedef struct workload {
    const char *name;
    unsigned version; /* raised whenever the work or its checksum changes */
    const char *help;
    const gc_option *options;
    bool has_structures;
    const void *variant;
    uint64_t default_counts[STRUCTURE_KINDS]; /* the first, where there are no structures */
    uint64_t default_live_bytes;
    /* Optional, for work that has a length and a pace of its own: defaults of the count and rate.
     */
    uint64_t (*natural_count)(const work *work);
    uint64_t natural_rate;

    /* Optional. Why its options don't go together, and why its objects can't be put in scopes. */
    const char *(*refusal)(const work *work);
    const char *(*why_unscoped)(const work *work);
    /* Optional. Why the option at this index would change nothing, or null. */
    const char *(*why_ignored)(const work *work, unsigned option);
    bool ignores_items;
    /* Optional, for work that fragments on purpose: a malloc's memory over the live size. */
    double malloc_overhead;

    work_size (*size)(const work *work);
    /* Builds the live set. */
    void (*begin)(runner *self);
    void (*iterate)(runner *self, uint64_t iterations);
    /* Adds all that is still alive to the checksum. */
    void (*finish)(runner *self);
} workload;

/* One thread's part of a count or size. */
uint64_t work_share(const work *work, uint64_t amount, unsigned index);
/* Every thread gets the same part of the live size. */
uint64_t work_live_share(const work *work);
/* How many iterations are timed as one, which is the same under every collector. */
uint64_t work_batch(const work *work);
