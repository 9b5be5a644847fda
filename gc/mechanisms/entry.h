/* An indirect reference is the tagged address of an entry, which holds the real reference. */
#pragma once

#include "gc/object.h"

#define GC_ENTRY_TAG ((uintptr_t)4)

GC_INLINE bool gc_is_entry(gc_ref ref) {
    return (uintptr_t)ref.object % GC_WORD_BYTES == GC_ENTRY_TAG;
}

GC_INLINE gc_ref *gc_entry_of(gc_ref ref) {
    return (gc_ref *)((uintptr_t)ref.object - GC_ENTRY_TAG);
}

GC_INLINE gc_ref gc_ref_to_entry(gc_ref *entry) {
    return (gc_ref){(gc_object *)((uintptr_t)entry + GC_ENTRY_TAG)};
}

GC_INLINE gc_ref gc_through_entry(gc_ref ref) {
    return GC_UNLIKELY(gc_is_entry(ref)) ? *gc_entry_of(ref) : ref;
}
