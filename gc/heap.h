/* This API creates a heap, attaches threads to it, and reports what its collector does. */
#pragma once

#include "gc/object.h"
#include "gc/option.h"

#include <pthread.h>

typedef struct gc_heap gc_heap;
typedef struct gc_mutator gc_mutator;
typedef struct gc_collector gc_collector;

typedef enum {
    GC_CYCLE_MINOR,         /* the young generation alone */
    GC_CYCLE_MAJOR,         /* both generations, leaving old objects in place */
    GC_CYCLE_COMPACT,       /* both generations, sliding old objects together */
    GC_CYCLE_FULL,          /* all of a heap that has no generations */
    GC_CYCLE_INCREMENT,     /* Beltway's next increments in collection order */
    GC_CYCLE_COUNT,         /* applies the changes to reference counts */
    GC_CYCLE_INITIAL_MARK,  /* starts a concurrent cycle */
    GC_CYCLE_FLUSH,         /* a remark that found too much left to mark */
    GC_CYCLE_REMARK,        /* ends a concurrent cycle */
    GC_CYCLE_MARK_QUANTUM,  /* a short step of an incremental cycle */
    GC_CYCLE_SWEEP_QUANTUM, /* a short step of that cycle's sweep */
    GC_CYCLE_LAST_QUANTUM,  /* ends an incremental cycle */
    GC_CYCLE_FLIP,          /* starts a cycle in which mutators do the copying */
    GC_CYCLE_RELEASE,       /* ends that cycle, and frees from-space */
    GC_CYCLE_FALLBACK,      /* finishes a cycle in one pause, since memory ran out */
    GC_CYCLE_FULL_FALLBACK, /* redoes the whole cycle instead, so no garbage is left */
    GC_CYCLE_KINDS,
} gc_cycle_kind;

/* These sizes are physical bytes. `committed` and `max` include reserves and side tables. */
typedef struct gc_sizes {
    uint64_t before_bytes, after_bytes, committed_bytes, max_bytes;
} gc_sizes;

typedef struct gc_pause {
    uint64_t start_ns, end_ns; /* CLOCK_MONOTONIC, from the stop request to the restart */
    gc_cycle_kind kind;        /* of the last, and most thorough, cycle in the pause */
    uint32_t cycles;           /* how many cycles the pause finished */
    gc_sizes heap;
    gc_sizes young; /* all zero without generations */
} gc_pause;

/* An interruption is a time in which one mutator did GC work while the others ran. */
typedef struct gc_interruption {
    uint64_t start_ns, end_ns;
    unsigned thread;
    bool by_traps; /* the work was read-barrier traps, not an increment */
} gc_interruption;

typedef enum { GC_OUT_OF_MEMORY, GC_HEAP_CORRUPT, GC_BAD_OPTIONS } gc_failure;

/* Any of these callbacks may be null. None may use the heap. */
typedef struct gc_listener {
    /* A mutator calls these before and after it collects or waits for a collection. */
    void (*enter_pause)(void);
    void (*leave_pause)(void);
    /* This is called once for each pause, in order, and never by two threads at once. */
    void (*paused)(const gc_pause *pause);
    /* This must not return, since the heap is unusable. If it is null, the process aborts. */
    void (*fail)(gc_failure failure, const char *why);
    /* Runs first on each thread that the collector starts, to pin it. */
    void (*helper_started)(unsigned index);
    /* This is called in order for each thread, and never by two threads at once. */
    void (*interrupted)(const gc_interruption *interruption);
} gc_listener;

typedef struct gc_config {
    const gc_collector *collector;
    gc_setting options[GC_MAX_OPTIONS];
    const char *family;          /* of the fast paths, where options decide it: see gc_configure */
    size_t min_bytes, max_bytes; /* the heap's initial size and its limit */
    unsigned threads;            /* the most mutators attached at one time */
    unsigned cpus;               /* how many CPUs those share */
    unsigned spare_cpus;         /* further CPUs, for the collector alone */
    unsigned gc_threads;         /* how many work in a pause; 0 for one on each CPU */
    size_t cache_bytes;          /* one core's L2, or 0 if unknown */
    bool verify;                 /* check every collection, and poison what it frees */
    size_t stress_bytes;         /* if not 0, a thread collects after allocating this much */
    gc_listener listener;
    /* Pauses are scheduled and timed by this clock, for simulations. Null means CLOCK_MONOTONIC. */
    uint64_t (*clock_ns)(const gc_heap *heap);
    /* gc_pretouch asks for huge pages, if the heap can't grow: a later first touch of one would
     * stall a thread for milliseconds. */
    bool huge_pages;
} gc_config;

typedef struct gc_statistic {
    const char *name;
    uint64_t value;
    bool cumulative; /* a running total, not a level */
} gc_statistic;

#define GC_MAX_STATISTICS 20
#define GC_MAX_AGE 15
/* Bin N of a survival curve holds the ages from 2^N up to 2^(N+1) bytes of allocation. */
#define GC_AGE_BINS 64

typedef struct gc_age_bin {
    uint64_t observed, alive;
} gc_age_bin;

/* This holds a real-time collector's MMU target, and the figures that set its space bound. */
typedef struct gc_promise {
    uint64_t window_ns;         /* 0 if there is no promise */
    double utilization;         /* the least share of any window that mutators are to have */
    uint64_t cycles, cycles_ns; /* the finished cycles, and the time that they paused for */
    uint64_t peak_live_bytes;
} gc_promise;

typedef struct gc_totals {
    uint64_t allocated_bytes; /* physical */
    uint64_t released_bytes;  /* physical; the listener is told what collections free */
    uint64_t lazy_sweep_ns;
    uint64_t concurrent_ns; /* CPU time of the collector's threads outside pauses */
    uint64_t verifications;
    gc_statistic statistics[GC_MAX_STATISTICS]; /* the collector's own; a null name ends them */
    gc_promise promise;

    /* The bytes that survived their first minor collection, their second, and so on. */
    bool has_tenuring, has_survival;
    uint64_t tenuring_bytes[GC_MAX_AGE];
    gc_age_bin survival[GC_AGE_BINS];
} gc_totals;

/* Returns a config with a fixed heap of huge pages, the default options, and a CPU for each thread.
 */
gc_config gc_default_config(const gc_collector *collector, size_t bytes, unsigned threads);

/* Checks that the collector's options are compatible, and fills in those that depend on others.
 * Returns an error message, or null. gc_heap_create does this too. */
const char *gc_configure(gc_config *config);

gc_heap *gc_heap_create(const gc_config *config);
/* Every mutator must have detached. */
void gc_heap_destroy(gc_heap *heap);
/* Returns the configuration, with automatic options filled in. */
const gc_config *gc_heap_config(const gc_heap *heap);
/* Every mutator but the caller must be blocked or detached. */
gc_totals gc_heap_totals(gc_heap *heap);
/* Restarts the peaks and survival curves. Every other mutator must be blocked or detached. */
void gc_heap_restart_statistics(gc_heap *heap);
const char *gc_cycle_name(gc_cycle_kind kind);

static inline bool gc_cycle_is_fallback(gc_cycle_kind kind) {
    return kind == GC_CYCLE_FALLBACK || kind == GC_CYCLE_FULL_FALLBACK;
}

/* An attached thread must allocate, poll or block often: collections wait for it. */
gc_mutator *gc_attach(gc_heap *heap);
void gc_detach(gc_mutator *mutator);
/* Between these two the thread may wait for anything, and must leave the heap alone. */
void gc_block(gc_mutator *mutator);
void gc_unblock(gc_mutator *mutator);

/* An idle thread calls this safepoint, so that the collector still gets time to work. */
void gc_idle(gc_mutator *mutator);

/* Touches this mutator's share of the initial heap, which puts that share on its NUMA node.
 * No mutator may have allocated yet. */
void gc_pretouch(gc_mutator *mutator);
/* Collects the whole heap now. */
void gc_collect(gc_mutator *mutator);

/* A finalizer may read a dead object and all that it reaches. It must not allocate or store. */
typedef void gc_finalizer(void *data, gc_ref dead);
/* Sets the finalizer for this thread's objects. Any thread may run it, at a safepoint. */
void gc_set_finalizer(gc_mutator *mutator, gc_finalizer *finalizer, void *data);
/* Workloads reach this through gc_add_finalizer. */
void gc_make_finalizable(gc_mutator *mutator, gc_ref object);
/* Runs this thread's remaining finalizers, even those of live objects, as at program exit. */
void gc_finalize_all(gc_mutator *mutator);
