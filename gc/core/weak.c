#include "gc/core/weak.h"

#include "gc/mechanisms/copy.h"
#include "gc/mechanisms/lifetimes.h"

/* Relaxed order is enough: the flag is read in pauses, which come after the store. */
static bool has_finalizers(const gc_heap *heap) {
    return atomic_load_explicit(&heap->has_finalizers, memory_order_relaxed);
}

void gc_set_finalizer(gc_mutator *mutator, gc_finalizer *finalizer, void *data) {
    mutator->finalizer = finalizer;
    mutator->finalizer_data = data;
    atomic_store_explicit(&mutator->heap->has_finalizers, true, memory_order_relaxed);
}

void gc_make_finalizable(gc_mutator *mutator, gc_ref object) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->finalizable)
        collector->finalizable(mutator, object);
    if (!collector->outside)
        gc_buffer_push_ref(mutator->heap, &mutator->finalizable, object);
}

void gc_run_due_finalizers(gc_mutator *mutator) {
    for (size_t i = 0; i < gc_buffer_ref_count(&mutator->dead); i++) {
        gc_ref dead = gc_buffer_refs(&mutator->dead)[i];
        mutator->finalizer(mutator->finalizer_data,
                           mutator->heap->has_forwarding ? gc_current(dead) : dead);
    }
    mutator->dead.used_bytes = 0;
}

void gc_finalize_all(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->finalize_all)
        collector->finalize_all(mutator);
    gc_buffer_move(mutator->heap, &mutator->dead, &mutator->finalizable);
    mutator->old_finalizable_bytes = 0;
    gc_run_due_finalizers(mutator);
}

bool gc_finalizers_are_due(const gc_heap *heap) {
    for (unsigned i = 0; has_finalizers(heap) && i < heap->config.threads; i++)
        if (gc_mutator_at(heap, i)->dead.used_bytes > 0)
            return true;
    return false;
}

bool gc_run_every_due_finalizer(gc_heap *heap) {
    bool due = gc_finalizers_are_due(heap);
    for (unsigned i = 0; due && i < heap->config.threads; i++)
        gc_run_due_finalizers(gc_mutator_at(heap, i));
    return due;
}

/* The list stays in order of age, so its old objects are a prefix of it, or very nearly. */
bool gc_find_dead_of(gc_mutator *owner, const gc_tracing *tracing) {
    gc_ref *refs = gc_buffer_refs(&owner->finalizable);
    size_t count = gc_buffer_ref_count(&owner->finalizable);
    size_t kept = tracing->young_only ? owner->old_finalizable_bytes / sizeof *refs : 0;
    size_t old = kept;
    for (size_t i = kept; i < count; i++) {
        gc_object *object = tracing->survivor(tracing->data, refs[i].object);
        if (!object) {
            gc_buffer_push_ref(owner->heap, &owner->dead, refs[i]);
            continue;
        }
        old += old == kept && (!tracing->young_only || (object->header & GC_HEADER_OLD));
        refs[kept++].object = object;
    }
    owner->finalizable.used_bytes = kept * sizeof *refs;
    owner->old_finalizable_bytes = old * sizeof *refs;
    return kept < count;
}

bool gc_find_dead_finalizable(gc_heap *heap, const gc_tracing *tracing) {
    bool found = false;
    for (unsigned i = 0; has_finalizers(heap) && i < heap->config.threads; i++)
        found |= gc_find_dead_of(gc_mutator_at(heap, i), tracing);
    return found;
}

void gc_trace_heap(gc_mutator *self, const gc_tracing *tracing) {
    gc_world_run(self, tracing->task, tracing->data, tracing->length);
    if (self->heap->lifetimes)
        gc_lifetimes_review(self->heap, tracing);
    if (gc_find_dead_finalizable(self->heap, tracing))
        gc_world_run(self, tracing->task, tracing->data, tracing->length);
}

typedef struct visiting {
    gc_refs_visitor *visit;
    void *data;
} visiting;

static void visit_refs_of(gc_mutator *owner, const visiting *v) {
    gc_heap *heap = owner->heap;
    v->visit(v->data, owner->roots, owner->root_count);
    v->visit(v->data, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    v->visit(v->data, gc_buffer_refs(&owner->finalizable),
             gc_buffer_ref_count(&owner->finalizable));
    if (owner->index == 0 && heap->lifetimes)
        gc_lifetimes_visit(heap, v->visit, v->data);
}

void gc_visit_outside_refs(gc_heap *heap, gc_refs_visitor *visit, void *data) {
    for (unsigned i = 0; i < heap->config.threads; i++)
        visit_refs_of(gc_mutator_at(heap, i), &(visiting){visit, data});
}

static void visit_task(gc_mutator *self, void *data, bool shared) {
    (void)shared;
    gc_mutator *owner;
    for (unsigned turn = 0; (owner = gc_world_claim(self, &turn));)
        visit_refs_of(owner, data);
}

void gc_visit_outside_refs_together(gc_mutator *self, gc_refs_visitor *visit, void *data) {
    gc_world_run(self, visit_task, &(visiting){visit, data}, GC_TASK_BRIEF);
}
