/* This family is gen with a card-marking write barrier. */
#pragma once

#include "gc/families/barrier_after.h"
#include "gc/families/generational_allocation.h"
#include "gc/mechanisms/card_table.h"

#define GC_FAMILY_COLLECTORS GC_GEN_COLLECTORS

GC_INLINE void gc_family_barrier(gc_mutator *mutator, gc_object *into, size_t first, size_t count) {
    gc_dirty_cards(mutator, into->slots + first, count);
}
