/* What the families of tracing collectors have in common: they poll, and ignore releases. */
#pragma once

#include "gc/families/no_counting.h"

#define GC_FAMILY_POLLS 1
#define GC_NEEDS_RELEASE 0
#define GC_HAS_SCOPES 0

GC_INLINE void gc_family_release(gc_object *object) {
    (void)object;
}
