/* gen's allocation, under each of its barriers: a bump, but for large objects and, in a family that
 * is compiled with GC_PRETENURING, for those of the sites that have been chosen for it. */
#pragma once

#include "gc/families/plain_inits.h"
#include "gc/families/traced.h"
#include "gc/mechanisms/lifetimes.h"
#include "gc/mechanisms/remembered_set.h"

#ifndef GC_PRETENURING
#define GC_PRETENURING 0
#endif

/* No option makes these large, so where the size is a constant the test folds away. */
#define GC_ALWAYS_SMALL_BYTES ((size_t)256)

extern const gc_collector gc_gen, gc_hotspot_model, gc_jrockit_model, gc_j9_model;
#define GC_FAMILY_COLLECTORS &gc_gen, &gc_hotspot_model, &gc_jrockit_model, &gc_j9_model

/* With its header. Null if a safepoint must come first. */
gc_object *gc_allocate_pretenured(gc_mutator *mutator, size_t slots, size_t bytes);

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    const gc_remembering_mutator *self = (gc_remembering_mutator *)mutator;
    size_t size = gc_shape_size(slots, bytes);
    bool small =
        (__builtin_constant_p(size) && size <= GC_ALWAYS_SMALL_BYTES) || size <= self->large_bytes;
    if (GC_PRETENURING) {
        gc_object *object = NULL;
        if (small && self->tenured_sites >> site % GC_SITES & 1)
            object = gc_allocate_pretenured(mutator, slots, bytes);
        if (object)
            return object;
        mutator->sampler->site = site % GC_SITES;
    }
    return gc_stamp(GC_UNLIKELY(!small) ? gc_allocate_slow(mutator, size) : gc_bump(mutator, size),
                    slots, bytes);
}
