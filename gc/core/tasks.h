/* The types of the work that threads share in a pause. The heap embeds some of them, so they stand
 * apart from the functions of world.h, weak.h and work_pool.h, which use the heap. */
#pragma once

#include "gc/mutator.h"

/* `shared` tells whether other threads may be running it too. A thread may run it more than once:
 * it comes back whenever the work pool has something for it. */
typedef void gc_task(gc_mutator *self, void *data, bool shared);

typedef enum {
    GC_TASK_BRIEF, /* no helpers, and no mutator that must be woken to share a CPU */
    GC_TASK_LONG,
} gc_task_length;

/* Only the thread that stops the world writes here. */
typedef struct gc_world {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic(gc_mutator *) stopper;
    gc_signal news;             /* changes at each task and each restart */
    _Atomic uint64_t open_task; /* 2 * task number + gc_task_length; 0 if there is none */
    uint64_t tasks;
    gc_task *task;
    void *task_data;
    _Alignas(GC_CACHE_LINE_BYTES) gc_signal helper_news; /* changes at each long task */
    _Atomic bool closing;
} gc_world;

/* The unit of tracing work: slots that are yet to be visited. */
typedef struct gc_slot_range {
    gc_ref *next, *end;
} gc_slot_range;

typedef struct gc_work_pool {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic bool wanted;
    _Atomic bool stocked;
    /* Guards `ranges`, and publishes the objects that they lead to. */
    _Alignas(GC_CACHE_LINE_BYTES) pthread_mutex_t lock;
    gc_buffer ranges;
    uint64_t steals;
} gc_work_pool;

/* After a trace, this returns the object's current address, or null if it was not reached. */
typedef gc_object *gc_survivor(void *data, gc_object *object);

typedef struct gc_tracing {
    gc_task *task; /* traces from the roots; it may be run a second time */
    gc_survivor *survivor;
    void *data;
    gc_task_length length;
    bool young_only;
} gc_tracing;

typedef void gc_refs_visitor(void *data, gc_ref *refs, size_t count);
