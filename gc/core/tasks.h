/* The types of the work that threads share in a pause. The heap embeds some of them, so they stand
 * apart from the functions of world.h, weak.h and work_pool.h, which use the heap. */
#pragma once

#include "gc/core/bag.h"

/* `shared` tells whether other threads may be running it too. A thread may run it more than once:
 * it comes back whenever the work pool has something for it. */
typedef void gc_task(gc_mutator *self, void *data, bool shared);

typedef enum {
    GC_TASK_BRIEF, /* no helpers, and no mutator that must be woken to share a CPU */
    GC_TASK_LONG,
} gc_task_length;

#define GC_MAX_TALLY_COUNTS 40

/* Mutator records form teams. A thread reports on a task to its team, so the stopping thread reads
 * a cache line for each team and not for each thread, and no line is written by all threads. */
#define GC_TEAM_SIZE 8u
typedef struct gc_team {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic unsigned working; /* members that are in the task */
    _Atomic uint64_t claims; /* the task's number, above a bit for each member that is claimed */
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint64_t tally[GC_MAX_TALLY_COUNTS]; /* see tally.h */
} gc_team;

GC_INLINE unsigned gc_teams_for(unsigned records) {
    return (records + GC_TEAM_SIZE - 1) / GC_TEAM_SIZE;
}

/* Only the thread that stops the world writes to the first cache line. */
typedef struct gc_world {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic(gc_mutator *) stopper;
    gc_signal news;             /* changes at each task and each restart */
    _Atomic uint64_t open_task; /* 2 * task number + gc_task_length; 0 if there is none */
    uint64_t tasks;
    gc_task *task;
    void *task_data;
    gc_team *teams;
    _Alignas(GC_CACHE_LINE_BYTES) gc_signal helper_news; /* changes when helpers have work */
    _Atomic bool closing;
} gc_world;

/* The unit of tracing work: slots that are yet to be visited. */
typedef struct gc_slot_range {
    gc_ref *next, *end;
} gc_slot_range;

typedef struct gc_work_pool {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint64_t wanted; /* the lanes of idle threads */
    gc_bag bag;                                            /* of gc_slot_range */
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
