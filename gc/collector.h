/* What a collector declares and implements, and what the core offers it. */
#pragma once

#include "gc/core/tasks.h"

/* The core asks for more effort when less did not make room. */
typedef enum { GC_EFFORT_USUAL, GC_EFFORT_FULL, GC_EFFORT_UTMOST } gc_effort;

typedef enum { GC_TRACING, GC_COUNTING, GC_SCOPED, GC_MANUAL, GC_NEVER_RECLAIMS } gc_reclamation;

/* Physical bytes, just after a collection. */
typedef struct gc_usage {
    size_t used_bytes;
    size_t usable_bytes; /* what surviving objects could fill: no reserves or side tables */
    size_t young_bytes, young_used_bytes;
    uint64_t allocated_old_bytes; /* ever allocated among the old, up to that collection */
} gc_usage;

/* An outside library that is being measured. */
typedef struct gc_library {
    const char *path;
    const char *version; /* null where it won't tell */
    const char *unavailable;
} gc_library;

struct gc_collector {
    const char *name;
    const char *help;
    const gc_option *options;
    gc_reclamation reclamation;
    bool outside;       /* another project's: we can neither verify it nor time its lazy sweeping */
    bool checks_itself; /* though outside, it has checks for config.verify */
    bool concurrent;    /* a thread of its own works while mutators run */
    bool real_time;     /* it makes a gc_promise, and has too many pauses to verify each */
    const void *variant;

    /* Optional: see gc_configure. It sets config->family and config->gc_threads. */
    const char *(*configure)(gc_config *config);

    /* Of the structs that embed gc_heap and gc_mutator. Both start zeroed. */
    size_t heap_struct_bytes, mutator_struct_bytes;

    /* For outside libraries. Call it before anything else: it may run `argv` again in place of
     * this process, with the library preloaded. */
    gc_library (*load)(const gc_config *config, char **argv);

    /* A built-in collector has these five, or the first and third if it never collects. */

    /* Lays out the heap for config.max_bytes. */
    void (*init)(gc_heap *heap);
    /* Makes use of `bytes` of it, reserves and side tables included. Never shrinks. */
    void (*resize)(gc_heap *heap, size_t bytes);
    /* The slow path: an uninitialised object, or null if that takes a collection. */
    gc_object *(*allocate)(gc_mutator *self, size_t size);
    /* Runs with the world stopped, and every bump buffer retired. */
    gc_cycle_kind (*collect)(gc_mutator *self, gc_effort effort);
    gc_usage (*usage)(const gc_heap *heap);

    /* Optional. */
    void (*attach)(gc_mutator *mutator);
    void (*detach)(gc_mutator *mutator);
    void (*destroy)(gc_heap *heap);
    void (*after_pause)(gc_heap *heap); /* once the world runs again */
    void (*idle)(gc_mutator *mutator);  /* may set wants_collection */
    void (*restart_statistics)(gc_heap *heap);
    /* Hears of gc_make_finalizable. An outside library takes over from there. */
    void (*finalizable)(gc_mutator *mutator, gc_ref object);
    /* Granted bytes that are still free outside the bump buffer. */
    size_t (*buffered_bytes)(const gc_mutator *mutator);
    void (*totals)(gc_heap *heap, gc_totals *totals);

    /* Outside libraries do these their own way. */
    void (*pretouch)(gc_mutator *mutator);
    void (*poll)(gc_mutator *mutator);
    void (*collect_now)(gc_mutator *mutator);
    void (*finalize_all)(gc_mutator *mutator);

    /* Optional, after `configure`: why the option at this index would change nothing, or null. */
    const char *(*why_ignored)(const gc_config *config, unsigned option);
};

/* Whether it finds garbage by itself, in pauses. */
GC_INLINE bool gc_collects(const gc_collector *collector) {
    return collector->reclamation == GC_TRACING || collector->reclamation == GC_COUNTING;
}

GC_INLINE bool gc_is_bounded(const gc_collector *collector) {
    return gc_collects(collector) || collector->reclamation == GC_SCOPED;
}

GC_INLINE bool gc_frees_on_release(const gc_collector *collector) {
    return collector->reclamation == GC_MANUAL || collector->reclamation == GC_SCOPED;
}

#define GC_MAX_REGIONS 16

typedef struct gc_region {
    char *base;
    size_t bytes;
} gc_region;

/* A collector's own state embeds this as its first member. */
struct gc_heap {
    gc_world world;
    gc_work_pool pool;

    gc_config config;
    size_t size_bytes; /* the current size, between the configured bounds */

    /* One mapping of config.max_bytes holds all objects and side tables, so --heap is a true
     * bound. Regions are carved from it in order. */
    char *memory;
    size_t page_bytes, carved_bytes;
    gc_region regions[GC_MAX_REGIONS];
    size_t region_count;

    /* config.threads mutators, then one for each helper thread. */
    char *mutators;
    size_t mutator_stride;
    unsigned helpers;
    pthread_mutex_t attach_lock;

    struct gc_lifetimes *lifetimes; /* null unless they are watched */
    bool has_entry_table;           /* a slot may then refer to its object through an entry */
    bool has_forwarding;            /* or to the place that its object has left */
    bool has_arraylets;
    _Atomic bool has_finalizers;
    _Atomic bool pause_wanted; /* see gc_world_request */

    /* These change only in pauses. */
    uint64_t used_after_pause_bytes, allocated_at_pause_bytes, allocated_at_full_bytes;
    gc_usage usage_after_pause;
    unsigned futile_cycles;
    bool in_pause;
    bool starved; /* the pause is for an object that did not fit */
    uint64_t pause_start_ns;
    uint64_t stress_cycles, verifications, unverified_pauses;
    /* The words that a collector with bounded pauses has visited. A simulated clock charges for
     * them. */
    _Atomic uint64_t work_words;
};

GC_INLINE gc_mutator *gc_mutator_at(const gc_heap *heap, size_t index) {
    return (gc_mutator *)(heap->mutators + index * heap->mutator_stride);
}

GC_INLINE unsigned gc_mutator_records(const gc_heap *heap) {
    return heap->config.threads + heap->helpers;
}

uint64_t gc_heap_now_ns(const gc_heap *heap);
/* How many units of `unit_bytes`, side tables included, fit into `bytes` of heap. */
size_t gc_heap_units(const gc_heap *heap, size_t bytes, size_t unit_bytes, unsigned regions);
/* A zeroed, page-aligned part of the heap's memory, which is used from its start. */
void *gc_heap_carve(gc_heap *heap, size_t bytes);
uint64_t gc_heap_allocated_bytes(const gc_heap *heap);
uint64_t gc_mutator_allocated_bytes(const gc_mutator *mutator);
/* Under config.verify, overwrites memory that has just been freed. */
void gc_poison(const gc_heap *heap, void *start, size_t bytes);
/* Fails the heap as corrupt if freed memory has been written to since. */
void gc_expect_poison(const gc_heap *heap, const void *start, size_t bytes);
/* Whether --stress wants a collection from this thread. */
bool gc_stress_is_due(const gc_mutator *mutator);

/* Gives up what is left of the thread's bump buffer. */
void gc_retire_buffer(gc_mutator *mutator);
/* Adds fresh memory to the thread's bump buffer: it extends the buffer or replaces it. */
void gc_grant_buffer(gc_mutator *mutator, char *start, size_t bytes);
/* Null if the buffer is too short. */
gc_object *gc_take_from_buffer(gc_mutator *mutator, size_t size);

/* A heap that may grow keeps this much free after a full cycle: HotSpot's MinHeapFreeRatio. */
#define GC_GROW_TO_FREE_PERCENT 40
/* A heap is out of memory, rather than slow, after this many full cycles in a row that each leave
 * less than this share of it free. */
#define GC_FUTILE_CYCLES 3
#define GC_FUTILE_FREE_PERCENT 2
#define GC_THRASHING_MESSAGE "three full collections in a row each left under 2% of the heap free"
/* Call it after each full cycle. `ran_out` tells that the cycle began for lack of room. */
bool gc_heap_is_thrashing(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, bool ran_out);
/* Whether the heap may have to grow, or be given up on. That takes a full cycle to judge, since
 * `usage` has floating garbage in it. */
bool gc_heap_looks_too_small(const gc_heap *heap, gc_usage usage, size_t live_bytes);
