/* Families include this if they need no read barrier. */
#pragma once

#include "gc/mutator.h"

GC_INLINE gc_ref gc_family_load(const gc_ref *slot) {
    return *slot;
}
