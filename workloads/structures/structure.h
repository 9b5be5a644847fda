/* What the three structures have in common. Each is a constant table of inline functions, so code
 * that is written once against a table compiles to direct code for each. */
#pragma once

#include "workloads/core/release.h"
#include "workloads/structures/string.h"

typedef struct structure_size {
    uint64_t kept_bytes;     /* once it is filled */
    uint64_t bytes, objects; /* allocated while creating and filling it */
    uint64_t nominal_ns;
} structure_size;

typedef struct structure {
    structure_size (*size)(uint64_t items);
    /* Returns an empty structure that will be filled with this many items. */
    gc_ref (*create)(runner *self, uint64_t items);
    void (*fill)(runner *self, gc_handle into, uint64_t items);
    /* Adds its size and one of its strings to the checksum. */
    void (*sample)(runner *self, gc_ref structure);
    /* Adds the structure's size and all of its strings to the checksum. */
    void (*digest)(runner *self, gc_ref structure);
    structure_releaser *release;

    /* Pools use these. The first two empty a structure; `refill` overwrites any items it has. */
    structure_releaser *release_items;
    void (*clear)(runner *self, gc_ref structure);
    void (*refill)(runner *self, gc_handle into, uint64_t items);
} structure;

/* Call this when the last reference to a structure is dropped. `dead` may be null. */
GC_INLINE void structure_retire(runner *self, const structure *kind, gc_ref dead) {
    if (gc_is_null(dead))
        return;
    kind->sample(self, dead);
    release_whole(self, dead, kind->release);
}
