/* Short and long lives, as `paper` and the four single-class workloads share them. */
#pragma once

#include "workloads/ring.h"
#include "workloads/structures/list.h"
#include "workloads/structures/treemap.h"

static const structure *const structures[] = {
    [STRUCTURE_TREEMAP] = &treemap_structure,
    [STRUCTURE_LIST] = &list_structure,
    [STRUCTURE_ARRAY] = &array_structure,
};

enum { DEATHS_OLDEST, DEATHS_RANDOM };
static const char *const death_orders[] = {"oldest", "random", NULL};
#define DEATHS_OPTION                                                                              \
    {                                                                                              \
        .name = "deaths", .type = GC_OPTION_CHOICE, .choices = death_orders,                       \
        .help = "Which long-lived structure in --live dies to make room for a new one"             \
    }

/* Ends the life of what a variable holds, and puts a new, empty structure there. */
GC_INLINE void renew(runner *self, const structure *kind, gc_handle variable, uint64_t items) {
    structure_retire(self, kind, gc_get(variable));
    gc_set(variable, GC_NULL);
    gc_set(variable, kind->create(self, items));
}

/* Moves what a variable holds into the ring, where the entry at the cursor dies. */
GC_INLINE void keep(runner *self, const structure *kind, ring *kept, gc_handle variable) {
    structure_retire(self, kind, ring_replace(self, kept, gc_get(variable)));
    gc_set(variable, GC_NULL);
}

static inline void digest_variable(runner *self, gc_handle variable) {
    if (!gc_is_null(gc_get(variable)))
        structures[self->work->structure]->digest(self, gc_get(variable));
}

/* Calls `body` with a constant structure, so that its inline copy makes no indirect calls. */
GC_INLINE void for_structure(runner *self, uint64_t iterations,
                             void (*body)(runner *, const structure *, uint64_t)) {
    if (self->work->structure == STRUCTURE_TREEMAP)
        body(self, &treemap_structure, iterations);
    else if (self->work->structure == STRUCTURE_LIST)
        body(self, &list_structure, iterations);
    else
        body(self, &array_structure, iterations);
}
