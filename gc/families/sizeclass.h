/* Allocation in cells, and no barrier. */
#pragma once

#include "gc/families/cell_allocation.h"
#include "gc/families/no_barrier.h"

extern const gc_collector gc_marksweep;
#define GC_FAMILY_COLLECTORS &gc_marksweep
