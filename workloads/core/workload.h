/* What a workload declares, and the state of a thread that runs one. */
#pragma once

#include "gc/mutator.h"
#include "workloads/core/random.h"

typedef enum { STRUCTURE_TREEMAP, STRUCTURE_LIST, STRUCTURE_ARRAY, STRUCTURE_KINDS } structure_kind;
extern const char *const structure_names[STRUCTURE_KINDS + 1]; /* ends in null */

/* A list's array may have 1.5 times as many slots as this, and must still fit in one object. */
#define WORK_MAX_ITEMS UINT64_C(100000000)

/* This describes what to run. The checksum depends on nothing else. */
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

/* These are estimates for one thread, in logical bytes. */
typedef struct work_size {
    uint64_t peak_live_bytes;
    uint64_t setup_bytes, setup_objects;
    uint64_t iteration_bytes, iteration_objects;
    uint64_t iteration_releases;
    uint64_t iteration_ns; /* roughly, under the fastest collector on a fast machine */
} work_size;

/* Under malloc only a sample of releases is timed, since timing costs more than most releases. */
typedef struct release_sample {
    uint64_t countdown, mean_gap, random;
    uint64_t due;   /* releases up to and including the next to be timed */
    uint64_t timed; /* releases */
    int64_t timed_ns;
    int64_t exact_ns; /* of releases that are counted once, not scaled up */
} release_sample;

#define RUNNER_STATE_BYTES 512

/* A runner is the state of one mutator thread. A trial's runners form one array. */
typedef struct runner {
    _Alignas(2 * GC_CACHE_LINE_BYTES) gc_mutator *mutator;
    uint64_t random, checksum;
    uint64_t strings, objects;
    /* This part of the checksum is a sum, for what happens in any order or on any thread. */
    _Atomic uint64_t unordered;
    gc_handle scratch;
    release_sample releases;
    const work *work;
    unsigned index;
    _Alignas(2 *
             GC_CACHE_LINE_BYTES) char state[RUNNER_STATE_BYTES]; /* the workload's own; zeroed */
} runner;

/* All threads finish one step (begin, iterate or finish) before any starts the next. */
typedef struct workload {
    const char *name;
    unsigned version; /* raised whenever the work or its checksum changes */
    const char *help;
    const gc_option *options;
    bool has_structures;
    const void *variant;
    uint64_t default_counts[STRUCTURE_KINDS]; /* only [0] is used if there are no structures */
    uint64_t default_live_bytes;
    /* A workload with a length and a pace of its own sets these defaults for the count and rate. */
    uint64_t (*natural_count)(const work *work);
    uint64_t natural_rate;

    /* These optional hooks say why the options conflict, and why scopes can't be used. */
    const char *(*refusal)(const work *work);
    const char *(*why_unscoped)(const work *work);
    /* This optional hook returns why the option at this index would have no effect, or null. */
    const char *(*why_ignored)(const work *work, unsigned option);
    bool ignores_items;
    /* A workload that fragments on purpose sets this to malloc's footprint over the live size. */
    double malloc_overhead;

    work_size (*size)(const work *work);
    /* Builds the live set. */
    void (*begin)(runner *self);
    void (*iterate)(runner *self, uint64_t iterations);
    /* Adds all that is still alive to the checksum. */
    void (*finish)(runner *self);
} workload;

/* Adds a value to the thread's checksum. The order matters. */
GC_INLINE void runner_note(runner *self, uint64_t value) {
    self->checksum = checksum_add(self->checksum, value);
}

/* One thread's part of a count or size. */
uint64_t work_share(const work *work, uint64_t amount, unsigned index);
/* Every thread gets the same part of the live size. */
uint64_t work_live_share(const work *work);
/* Returns how many iterations are timed together, which is the same under every collector. */
uint64_t work_batch(const work *work);
