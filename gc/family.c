/* This file is compiled once for each family, like the workloads. */
#include "gc/family.h"

#include "gc/gc.h"

const char gc_family_name[] = GC_FAMILY_NAME;
const gc_collector *const gc_family_collectors[] = {GC_FAMILY_COLLECTORS, NULL};
