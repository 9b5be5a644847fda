/* What a collector declares and implements, and what the core offers it. */
#pragma once

#include "gc/core/tasks.h"

/* The core asks for more effort when a collection with less effort did not make room. */
typedef enum { GC_EFFORT_USUAL, GC_EFFORT_FULL, GC_EFFORT_UTMOST } gc_effort;

typedef enum { GC_TRACING, GC_COUNTING, GC_SCOPED, GC_MANUAL, GC_NEVER_RECLAIMS } gc_reclamation;

/* A collector reports its usage just after a collection, in physical bytes. */
typedef struct gc_usage {
    size_t used_bytes;
    size_t usable_bytes; /* what surviving objects could fill: no reserves or side tables */
    size_t young_bytes, young_used_bytes;
    uint64_t allocated_old_bytes; /* the total allocated directly in the old space so far */
} gc_usage;

/* An outside library that is being measured. */
typedef struct gc_library {
    const char *path;
    const char *version; /* null if the library reports none */
    const char *unavailable;
} gc_library;

struct gc_collector {
    const char *name;
    const char *help;
    const gc_option *options;
    gc_reclamation reclamation;
    bool outside;       /* external: we can neither verify it nor time its lazy sweeping */
    bool checks_itself; /* it is external, but does its own checks under config.verify */
    bool concurrent;    /* it has a helper thread even without a spare CPU */
    bool real_time;     /* it makes a gc_promise, and has too many pauses to verify each */
    const void *variant;

    /* This optional hook of gc_configure sets config->family and config->gc_threads. */
    const char *(*configure)(gc_config *config);

    /* These are the sizes of the structs that embed gc_heap and gc_mutator. Both start zeroed. */
    size_t heap_struct_bytes, mutator_struct_bytes;

    /* Loads an outside library. Call it before anything else: it may exec `argv` again, with the
     * library preloaded. */
    gc_library (*load)(const gc_config *config, char **argv);

    /* A built-in collector has these five hooks, or just init and allocate if it never collects. */

    /* Lays out the heap for config.max_bytes. */
    void (*init)(gc_heap *heap);
    /* Sets the heap's size to `bytes`, including reserves and side tables. It never shrinks. */
    void (*resize)(gc_heap *heap, size_t bytes);
    /* This slow path returns an uninitialised object, or null if a collection is needed. */
    gc_object *(*allocate)(gc_mutator *self, size_t size);
    /* Runs with the world stopped, and every bump buffer retired. */
    gc_cycle_kind (*collect)(gc_mutator *self, gc_effort effort);
    gc_usage (*usage)(const gc_heap *heap);

    /* The hooks from here on are optional. */
    void (*attach)(gc_mutator *mutator);
    void (*detach)(gc_mutator *mutator);
    void (*destroy)(gc_heap *heap);
    void (*after_pause)(gc_heap *heap); /* once the world runs again */
    void (*idle)(gc_mutator *mutator);  /* may set wants_collection */
    void (*restart_statistics)(gc_heap *heap);
    /* gc_make_finalizable calls this. An outside library then tracks the object itself. */
    void (*finalizable)(gc_mutator *mutator, gc_ref object);
    /* Returns the bytes granted to the thread that are still free, outside its bump buffer. */
    size_t (*buffered_bytes)(const gc_mutator *mutator);
    void (*totals)(gc_heap *heap, gc_totals *totals);

    /* Outside libraries use these hooks to replace the core's implementations. */
    void (*pretouch)(gc_mutator *mutator);
    void (*poll)(gc_mutator *mutator);
    void (*collect_now)(gc_mutator *mutator);
    void (*finalize_all)(gc_mutator *mutator);

    /* After `configure`, returns why the option at this index would have no effect, or null. */
    const char *(*why_ignored)(const gc_config *config, unsigned option);

    /* A helper thread calls this while mutators run, until it returns false, and again after
     * gc_world_wake_helpers. A pause waits for it, so each call does about 20 us of work. */
    bool (*work_beside)(gc_mutator *helper);
};

/* Returns whether the collector finds garbage by itself, in pauses. */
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

    /* This array has config.threads mutator records, then one for each helper thread. */
    char *mutators;
    size_t mutator_stride;
    unsigned helpers;
    bool helpers_join; /* in the tasks of a pause; false for one that shares a mutator's CPU */
    pthread_mutex_t attach_lock;

    struct gc_lifetimes *lifetimes; /* null unless object lifetimes are sampled */
    bool has_entry_table;           /* a slot may then refer to its object through an entry */
    bool has_forwarding;            /* a slot may then hold a moved object's old address */
    bool has_tagged_slots;          /* a slot may then have GC_SLOT_TAG set */
    bool has_arraylets;
    _Atomic bool has_finalizers;
    _Atomic bool pause_wanted; /* see gc_world_request */

    /* These change only in pauses. */
    uint64_t used_after_pause_bytes, allocated_at_pause_bytes;
    uint64_t used_after_full_bytes, allocated_at_full_bytes;
    gc_usage usage_after_pause;
    unsigned futile_cycles;
    gc_effort last_full_effort;
    bool in_pause;
    bool starved;                     /* the pause is for an object that did not fit */
    size_t wanted_bytes;              /* that object's size */
    uint64_t allocated_at_stop_bytes; /* by all threads, when they stopped for this pause */
    uint64_t pause_start_ns;
    uint64_t stress_cycles, verifications, unverified_pauses;
    /* A collector with bounded pauses counts the words that it visits here, so that a simulated
     * clock can charge time for them. */
    _Atomic uint64_t work_words;
};

GC_INLINE gc_mutator *gc_mutator_at(const gc_heap *heap, size_t index) {
    return (gc_mutator *)(heap->mutators + index * heap->mutator_stride);
}

GC_INLINE unsigned gc_mutator_records(const gc_heap *heap) {
    return heap->config.threads + heap->helpers;
}

uint64_t gc_heap_now_ns(const gc_heap *heap);
/* Returns how many units of `unit_bytes`, side tables included, fit into `bytes` of heap. */
size_t gc_heap_units(const gc_heap *heap, size_t bytes, size_t unit_bytes, unsigned regions);
/* Takes a zeroed, page-aligned region of the heap's memory. Use the region from its start. */
void *gc_heap_carve(gc_heap *heap, size_t bytes);
uint64_t gc_heap_allocated_bytes(const gc_heap *heap);
uint64_t gc_mutator_allocated_bytes(const gc_mutator *mutator);
/* Under config.verify, overwrites memory that has just been freed. */
void gc_poison(const gc_heap *heap, void *start, size_t bytes);
/* Fails the heap as corrupt if freed memory has been written to since. */
void gc_expect_poison(const gc_heap *heap, const void *start, size_t bytes);
/* Returns whether --stress requires this thread to collect now. */
bool gc_stress_is_due(const gc_mutator *mutator);

/* Gives up what is left of the thread's bump buffer. */
void gc_retire_buffer(gc_mutator *mutator);
/* Adds fresh memory to the thread's bump buffer: it extends the buffer or replaces it. */
void gc_grant_buffer(gc_mutator *mutator, char *start, size_t bytes);
/* Allocates from the thread's bump buffer, or returns null if the object does not fit. */
gc_object *gc_take_from_buffer(gc_mutator *mutator, size_t size);

/* A heap that may grow keeps this much free after a full cycle: HotSpot's MinHeapFreeRatio. */
#define GC_GROW_TO_FREE_PERCENT 40
/* Grows the heap to keep that much free. The core calls it after each full cycle. */
void gc_heap_keep_room(gc_heap *heap);
/* A heap is out of memory, rather than slow, after this many full cycles in a row that each leave
 * less than this share of it free. */
#define GC_FUTILE_CYCLES 3
#define GC_FUTILE_FREE_PERCENT 2
#define GC_THRASHING_MESSAGE "three full collections in a row each left under 2% of the heap free"
/* Call it after each full cycle. `ran_out` tells that the cycle began for lack of room. */
bool gc_heap_is_thrashing(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, bool ran_out);
/* Returns whether the heap may have to grow or report out of memory. Only a full cycle can decide
 * that, since `usage` includes floating garbage. */
bool gc_heap_looks_too_small(const gc_heap *heap, gc_usage usage, size_t live_bytes);
