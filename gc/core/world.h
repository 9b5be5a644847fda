/* Stopping the world, and putting the stopped threads to work. */
#pragma once

#include "gc/mutator.h"

/* A word that threads wait on. They spin first, since most pauses are shorter than a sleep. */
typedef struct gc_signal {
    _Atomic uint32_t value;
    _Atomic uint32_t sleepers;
} gc_signal;

/* `shared` tells whether other threads may be running it too. */
typedef void gc_task(gc_mutator *self, void *data, bool shared);

typedef enum {
    GC_TASK_BRIEF, /* not worth waking anyone for: only mutators that are still spinning join */
    GC_TASK_LONG,
} gc_task_length;

typedef struct gc_world {
    _Alignas(GC_CACHE_LINE_BYTES) gc_signal state; /* a stop flag, and how many mutators run */
    gc_signal news;                                /* changes at each task and each restart */
    _Atomic uint32_t gang;                         /* an open flag, and how many have joined */
    _Atomic uint32_t next_claim;
    uint32_t task_serial;
    gc_task_length task_length;
    gc_task *task;
    void *task_data;
    _Alignas(GC_CACHE_LINE_BYTES) gc_signal helper_news; /* changes at each long task */
    _Atomic bool closing;
} gc_world;

/* The calling thread begins, or ceases, to be one that a pause must wait for. */
void gc_world_enter(gc_heap *heap);
void gc_world_leave(gc_heap *heap);

/* Sits out a pause, if one has been requested. */
void gc_world_yield(gc_mutator *self);
/* Sets the limit that the fast paths test. Call it on every way back to them. */
void gc_world_arm(gc_mutator *self);

/* False if another thread asked first. Otherwise returns once all others have stopped. */
bool gc_world_stop(gc_mutator *self, uint64_t *requested_ns);
void gc_world_restart(gc_mutator *self);

/* With the world stopped: runs the task here and on whichever threads join in, and returns when
 * all are done. Nobody is obliged to join, so a task must leave no work unclaimed. */
void gc_world_run(gc_mutator *self, gc_task *task, void *data, gc_task_length length);
/* Within a task: hands out each mutator once, over all threads, starting with the caller's own. */
gc_mutator *gc_world_claim(gc_mutator *self);

void gc_world_start_helpers(gc_heap *heap);
void gc_world_end_helpers(gc_heap *heap);
