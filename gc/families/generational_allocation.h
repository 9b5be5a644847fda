/* All of gen's families allocate by bumping a pointer. The exceptions are large objects and, with
 * GC_PRETENURING, objects from the allocation sites that gen has chosen to pretenure. */
#pragma once

#include "gc/families/plain_inits.h"
#include "gc/families/traced.h"
#include "gc/mechanisms/lifetimes.h"
#include "gc/mechanisms/lines/line_space.h"
#include "gc/mechanisms/remembered_set.h"

#ifndef GC_PRETENURING
#define GC_PRETENURING 0
#endif

/* No option makes objects of this size large, so the test folds away for a constant size. */
#define GC_ALWAYS_SMALL_BYTES ((size_t)256)

extern const gc_collector gc_gen, gc_hotspot_model, gc_jrockit_model, gc_j9_model;
#define GC_GEN_COLLECTORS &gc_gen, &gc_hotspot_model, &gc_jrockit_model, &gc_j9_model

/* Returns null if the thread must reach a safepoint first. */
gc_object *gc_pretenure_slow(gc_mutator *mutator, size_t size, bool leaf);

/* A leaf (a small pointer-free object) needs no scan, so it is flagged as old at once. */
GC_INLINE gc_object *gc_pretenure(gc_mutator *mutator, size_t slots, size_t bytes) {
    size_t size = gc_shape_size(slots, bytes);
    bool leaf = slots == 0 && size <= GC_MAX_LEAF_BYTES;
    gc_hole *buffer = &((gc_remembering_mutator *)mutator)->tenured[leaf];
    gc_object *object = (gc_object *)buffer->cursor;
    if (gc_hole_fits(buffer, size))
        buffer->cursor += size;
    else if (!(object = gc_pretenure_slow(mutator, size, leaf)))
        return NULL;
    object->header = gc_header_make(slots, bytes) | (leaf ? GC_HEADER_OLD : 0);
    return object;
}

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    const gc_remembering_mutator *self = (gc_remembering_mutator *)mutator;
    size_t size = gc_shape_size(slots, bytes);
    bool small =
        (__builtin_constant_p(size) && size <= GC_ALWAYS_SMALL_BYTES) || size <= self->large_bytes;
    if (GC_PRETENURING) {
        gc_object *object = NULL;
        if (small && self->tenured_sites >> site % GC_SITES & 1)
            object = gc_pretenure(mutator, slots, bytes);
        if (object)
            return object;
        mutator->sampler->site = site % GC_SITES;
    }
    return gc_stamp(GC_UNLIKELY(!small) ? gc_allocate_slow(mutator, size) : gc_bump(mutator, size),
                    slots, bytes);
}
