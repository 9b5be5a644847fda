/* Families include this if they need no write barrier. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/plain_inits.h"

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    (void)mutator, (void)into, (void)first, (void)count;
}
