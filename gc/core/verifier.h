/* One check for every built-in collector: a collection must leave the reachable graph as it was. */
#pragma once

#include "gc/collector.h"

/* Of the reachable graph's shape and contents, and not of its addresses. */
typedef struct gc_fingerprint {
    uint64_t objects, hash;
} gc_fingerprint;

/* With the world stopped. Both fail the heap as corrupt on a bad reference or header. */
gc_fingerprint gc_verify_trace(gc_heap *heap);
void gc_verify_unchanged(gc_heap *heap, gc_fingerprint before);
