/* Bump allocation, and no barrier. */
#pragma once

#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"

extern const gc_collector gc_nogc, gc_semispace, gc_markcompact;
#define GC_FAMILY_COLLECTORS &gc_nogc, &gc_semispace, &gc_markcompact

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)pointer_free;
    return gc_bump(mutator, size);
}
