/* The fast paths that the workloads are compiled with, and the collectors that use them. */
#pragma once

#include "gc/families/bump_allocation.h"
#include "gc/families/no_barrier.h"

extern const gc_collector gc_gaps;
#define GC_FAMILY_COLLECTORS &gc_gaps
