/* Stopping the world, and putting the stopped threads to work. */
#pragma once

#include "gc/collector.h"

/* Between these two calls, a pause must wait for the calling thread to stop. */
void gc_world_enter(gc_mutator *self);
void gc_world_leave(gc_mutator *self);

/* Waits until the pause is over, if one has been requested. */
void gc_world_yield(gc_mutator *self);
/* Sets the limit that the fast paths test. Call it whenever a slow path returns. */
void gc_world_arm(gc_mutator *self);

/* Asks the next mutator that reaches a safepoint to collect. The caller need not be a mutator. The
 * collector withdraws the request by clearing heap->pause_wanted. */
void gc_world_request(gc_heap *heap);
/* Returns whether gc_world_request is pending, or this mutator wants a collection itself. */
bool gc_world_is_requested(const gc_mutator *self);

/* Returns true once all other threads have stopped and every bump buffer is retired, or false if
 * another thread asked first. */
bool gc_world_stop(gc_mutator *self, uint64_t *requested_ns);
void gc_world_restart(gc_mutator *self);

/* With the world stopped: runs the task here and on whichever threads join in, and returns when
 * all are done. Nobody is obliged to join, so a task must leave no work unclaimed. */
void gc_world_run(gc_mutator *self, gc_task *task, void *data, gc_task_length length);
/* Within a task: hands out each mutator once. A thread gets its own, and the one that stopped the
 * world gets the rest. Where not all mutators can work, every thread takes some of the rest.
 * `*turn` starts at 0. */
gc_mutator *gc_world_claim(gc_mutator *self, unsigned *turn);

typedef void gc_part(void *data, size_t index);
/* Runs a task of `count` parts, each exactly once. */
void gc_world_run_parts(gc_mutator *self, gc_part *part, void *data, size_t count,
                        gc_task_length length);
/* How many threads may work on a long task. */
unsigned gc_world_workers(const gc_heap *heap);

/* Makes the helpers call the collector's work_beside. */
void gc_world_wake_helpers(gc_heap *heap);
/* Returns the CPU time that helpers have spent outside pauses. */
uint64_t gc_world_beside_ns(const gc_heap *heap);
void gc_world_start_helpers(gc_heap *heap);
void gc_world_end_helpers(gc_heap *heap);
