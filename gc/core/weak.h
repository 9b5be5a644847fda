/* References that keep nothing alive: to finalizable objects, and to samples of lifetimes.
 *
 * A finalizable object that a trace does not reach is dead, but its finalizer has yet to see it. So
 * it becomes a root, and a second trace keeps it, and all that it reaches, for one more cycle. */
#pragma once

#include "gc/core/world.h"

/* Traces the heap, then updates or clears every weak reference. The world must be stopped. */
void gc_trace_heap(gc_mutator *self, const gc_tracing *tracing);
/* These move unreached finalizable objects to `dead`, and return whether there were any. */
bool gc_find_dead_finalizable(gc_heap *heap, const gc_tracing *tracing);
bool gc_find_dead_of(gc_mutator *owner, const gc_tracing *tracing);

/* For a collector that moves objects after its trace: these visit every root and weak reference.
 * The second does so on several threads at once. */
void gc_visit_outside_refs(gc_heap *heap, gc_refs_visitor *visit, void *data);
void gc_visit_outside_refs_together(gc_mutator *self, gc_refs_visitor *visit, void *data);

void gc_run_due_finalizers(gc_mutator *mutator);
/* The world must be stopped for these two. */
bool gc_finalizers_are_due(const gc_heap *heap);
/* Runs the due finalizers now, when memory is short. Returns whether there were any. */
bool gc_run_every_due_finalizer(gc_heap *heap);
