/* Allocation from a run of free cells of the object's size class, and no barrier. */
#pragma once

#include "gc/families/no_barrier.h"
#include "gc/families/traced.h"
#include "gc/mechanisms/size_classes.h"

extern const gc_collector gc_marksweep;
#define GC_FAMILY_COLLECTORS &gc_marksweep

GC_INLINE gc_object *gc_family_allocate(gc_mutator *mutator, size_t size, bool pointer_free) {
    (void)pointer_free;
    if (GC_UNLIKELY(size > GC_MAX_CELL_BYTES))
        return gc_allocate_slow(mutator, size);
    gc_cell_run *run = &((gc_cell_mutator *)mutator)->runs[gc_size_class(size)];
    char *cell = run->cursor;
    if (GC_UNLIKELY(cell == run->limit))
        return gc_allocate_slow(mutator, size);
    run->cursor = cell + gc_cell_size(size);
    return (gc_object *)cell;
}
