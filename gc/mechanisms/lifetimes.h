/* How long objects live, from a sample. A thread's allocation is a line of bytes, cut into equal
 * stretches; the object that covers one random point of each stretch is watched. So objects are
 * sampled in proportion to their size, and the fast path only meets its limit a little sooner.
 *
 * A collection tells, of each point that it can judge, its age and whether it is alive. A minor
 * one judges the points since the last; a major one judges all. Age is the thread's own allocation.
 */
#pragma once

#include "gc/collector.h"

/* A watched object must not go where objects are marked without being told apart. */
#define GC_HEADER_WATCHED UINT64_C(8)
#define GC_SITES 64
#define GC_NO_SITE GC_SITES

typedef struct gc_sampler {
    uint64_t next_point;
    uint64_t unsampled_bytes; /* granted, but no part of the line */
    uint64_t origin;          /* earlier points are left out of the curve */
    gc_site site;             /* of the object being allocated, where the fast path says */
    gc_buffer young, old;
    size_t judged_young_bytes;
} gc_sampler;

/* How the young samples of one site ended. */
typedef struct gc_site_fates {
    uint32_t promoted, died;
} gc_site_fates;

typedef struct gc_lifetimes {
    unsigned threads; /* the first so many have samplers */
    uint64_t stretch_bytes;
    gc_age_bin curve[GC_AGE_BINS];
    gc_site_fates sites[GC_SITES + 1];
} gc_lifetimes;

void gc_sampler_start(gc_sampler *sampler, gc_mutator *mutator);
void gc_sampler_free(gc_sampler *sampler);
/* After the slow path has allocated an object. */
void gc_sample(gc_mutator *self, gc_object *object);
size_t gc_bytes_until_sample(const gc_mutator *self);

/* Before a minor collection: sets GC_HEADER_WATCHED in the new samples. */
void gc_lifetimes_flag(gc_heap *heap);
void gc_lifetimes_review(gc_heap *heap, const gc_tracing *tracing);
void gc_lifetimes_visit(gc_heap *heap, gc_refs_visitor *visit, void *data);
void gc_lifetimes_restart(gc_heap *heap);
