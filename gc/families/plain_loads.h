/* For families whose slots hold nothing but their objects. */
#pragma once

#include "gc/mutator.h"

GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    return *slot;
}
