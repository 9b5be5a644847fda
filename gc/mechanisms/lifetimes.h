/* Object lifetimes are measured by sampling. Each thread's stream of allocated bytes is cut into
 * equal stretches, and the object that covers one random point in each is watched. So sampling is
 * proportional to size, and its only cost to the fast path is an earlier limit.
 *
 * A collection records each sample's age and whether it is alive. A minor collection covers the
 * samples since the last one, and a major covers all. Age is in bytes that the thread allocated. */
#pragma once

#include "gc/collector.h"

/* A sampled object must stay out of leaf blocks, where only lines are marked, not objects. */
#define GC_HEADER_WATCHED UINT64_C(8)
#define GC_SITES 64
#define GC_NO_SITE GC_SITES

typedef struct gc_sampler {
    uint64_t next_point;
    uint64_t unsampled_bytes; /* granted, but left out of the sampled stream */
    uint64_t origin;          /* earlier points are left out of the curve */
    gc_site site;             /* of the object being allocated, where the fast path says */
    gc_buffer young, old;
    size_t judged_young_bytes;
} gc_sampler;

/* This counts how many of one site's young samples were promoted, and how many died. */
typedef struct gc_site_fates {
    uint32_t promoted, died;
} gc_site_fates;

typedef struct gc_lifetimes {
    unsigned threads; /* how many mutators, from the first, have samplers */
    uint64_t stretch_bytes;
    gc_age_bin curve[GC_AGE_BINS];
    gc_site_fates sites[GC_SITES + 1];
} gc_lifetimes;

void gc_sampler_start(gc_sampler *sampler, gc_mutator *mutator);
void gc_sampler_free(gc_sampler *sampler);
/* The slow path calls this after it has allocated an object. */
void gc_sample(gc_mutator *self, gc_object *object);
size_t gc_bytes_until_sample(const gc_mutator *self);

/* Before a minor collection: sets GC_HEADER_WATCHED in the new samples. */
void gc_lifetimes_flag(gc_heap *heap);
void gc_lifetimes_review(gc_heap *heap, const gc_tracing *tracing);
/* After a major collection: the samples in this range are still young. */
void gc_lifetimes_keep_young(gc_heap *heap, const char *start, size_t bytes);
void gc_lifetimes_visit(gc_heap *heap, gc_refs_visitor *visit, void *data);
void gc_lifetimes_restart(gc_heap *heap);
