/* One check for every built-in collector: a collection must leave the reachable graph as it was. */
#pragma once

#include "gc/collector.h"

/* A fingerprint covers the reachable graph's shape and contents, but not its addresses. */
typedef struct gc_fingerprint {
    uint64_t objects, hash;
} gc_fingerprint;

/* Both need the world stopped, and fail the heap as corrupt on a bad reference or header. */
gc_fingerprint gc_verify_trace(gc_heap *heap);
void gc_verify_unchanged(gc_heap *heap, gc_fingerprint before);
