/* Families include this if their slow paths count the allocated bytes. */
#pragma once

#include "gc/mutator.h"

GC_INLINE void gc_family_count(gc_mutator *mutator, gc_event event, gc_object *object, size_t size,
                               uint64_t objects) {
    (void)mutator, (void)event, (void)object, (void)size, (void)objects;
}
