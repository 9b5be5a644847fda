/* Allocation in cells and arraylets, a snapshot barrier on stores, and forwarding on loads. */
#pragma once

#include "gc/collectors/metronome/barrier.h"
#include "gc/families/copy_by_stores.h"
#include "gc/families/traced.h"
#include "gc/mechanisms/arraylets.h"

#define GC_FAMILY_COLLECTORS &gc_metronome
#define GC_HAS_FORWARDING 1
#define GC_HAS_ARRAYLETS 1

/* This prefetches, since a cycle needs a heap far larger than the cache and free cells are cold. */
GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, gc_site site, size_t slots,
                                        size_t bytes) {
    const uintptr_t ahead_bytes = 1024;
    (void)site;
    size_t size = gc_shape_size(slots, bytes);
    gc_object *object = gc_take_cell_of_kind(mutator, size, slots == 0);
    for (size_t line = 0; line < gc_min(size, ahead_bytes); line += GC_CACHE_LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)object + ahead_bytes + line), 1);
    return gc_stamp(object, slots, bytes);
}

GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    return gc_current(*slot);
}

GC_INLINE void gc_family_init(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    (void)mutator;
    *gc_arraylet_word(into, slot) = value;
}

GC_INLINE void gc_family_store(gc_mutator *mutator, gc_object *into, size_t slot, gc_ref value) {
    gc_ref *place = gc_arraylet_word(into, slot);
    if (((metronome_mutator *)mutator)->marking && place->object)
        metronome_shade(mutator, *place);
    *place = value;
}

/* Unforwarded references may be copied as they are, unless the marker may have scanned `into`. */
GC_INLINE void gc_family_copy(gc_mutator *mutator, gc_object *into, size_t first,
                              const gc_ref *from, size_t count) {
    const metronome_mutator *self = (const metronome_mutator *)mutator;
    if (self->marking && self->may_meet_stale) {
        gc_copy_by_stores(mutator, into, first, from, count);
        return;
    }
    if (self->marking)
        metronome_shade_all(mutator, into->slots + first, count);
    memmove(into->slots + first, from, count * sizeof *from);
}
