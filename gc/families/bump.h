/* Bump allocation, and no barrier. */
#pragma once

#include "gc/families/bump_allocation.h"
#include "gc/families/no_barrier.h"

extern const gc_collector gc_nogc, gc_semispace, gc_markcompact, gc_immix;
#define GC_FAMILY_COLLECTORS &gc_nogc, &gc_semispace, &gc_markcompact, &gc_immix
