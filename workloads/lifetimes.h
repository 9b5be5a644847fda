/* `paper` and the four single-class workloads share this code for short and long lifetimes. */
#pragma once

#include "workloads/core/ring.h"
#include "workloads/habits.h"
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

static inline const char *deaths_why_ignored(const work *w) {
    return w->live_bytes == 0 ? "it chooses among the structures of --live, which is 0" : NULL;
}

/* A variable holds one structure at a time. Each that dies is replaced by one of the same shape, so
 * a variable's pool needs room for only one. */
typedef struct variable {
    gc_handle held, pooled;
} variable;

/* In the measured loops `kind` and `habitual` are constants, so each combination is compiled
 * separately, and a run without pools or finalizers pays nothing for them. */

static inline variable variable_new(runner *self) {
    gc_handle held = gc_push(self->mutator, GC_NULL);
    return (variable){held, gc_push(self->mutator, GC_NULL)};
}

GC_INLINE bool pools(const runner *self, bool habitual) {
    return habitual && habit(self, OPTION_POOL) != POOL_OFF;
}

GC_INLINE void retire(runner *self, const structure *kind, bool habitual, variable from,
                      gc_ref dead) {
    if (gc_is_null(dead))
        return;
    if (!pools(self, habitual)) {
        if (habitual)
            gc_run_destructor(self->mutator, dead);
        structure_retire(self, kind, dead);
        return;
    }
    kind->sample(self, dead);
    if (habit(self, OPTION_POOL) == POOL_CONTAINERS) {
        release(self, dead, kind->release_items);
        kind->clear(self, dead);
    }
    gc_set(from.pooled, dead);
}

/* Ends the life of what a variable holds, and puts a structure there that is ready to be filled. */
GC_INLINE void renew(runner *self, const structure *kind, bool habitual, variable v,
                     uint64_t items) {
    retire(self, kind, habitual, v, gc_get(v.held));
    if (pools(self, habitual) && !gc_is_null(gc_get(v.pooled))) {
        gc_set(v.held, gc_get(v.pooled));
        gc_set(v.pooled, GC_NULL);
        return;
    }
    gc_set(v.held, GC_NULL);
    gc_open_scope(self->mutator, GC_NULL);
    gc_set(v.held, kind->create(self, items));
    if (habitual)
        perhaps_add_finalizer(self, gc_get(v.held));
}

GC_INLINE void fill(runner *self, const structure *kind, bool habitual, variable v,
                    uint64_t items) {
    gc_enter_scope(self->mutator, gc_get(v.held));
    if (pools(self, habitual))
        kind->refill(self, v.held, items);
    else
        kind->fill(self, v.held, items);
}

/* Moves what a variable holds into the ring, where the entry at the cursor dies. */
GC_INLINE void keep(runner *self, const structure *kind, bool habitual, ring *kept, variable v) {
    retire(self, kind, habitual, v, ring_replace(self, kept, gc_get(v.held)));
    gc_set(v.held, GC_NULL);
}

static inline void digest_at_exit(runner *self, gc_ref alive) {
    structures[self->work->structure]->digest(self, alive);
    gc_run_destructor(self->mutator, alive);
}

static inline void digest_variable(runner *self, variable v) {
    if (!gc_is_null(gc_get(v.held)))
        digest_at_exit(self, gc_get(v.held));
}

/* Calls `body` with a constant structure, so that its inline copy makes no indirect calls. */
GC_INLINE void for_structure(runner *self, uint64_t iterations, bool habitual,
                             void (*body)(runner *, const structure *, bool, uint64_t)) {
    if (self->work->structure == STRUCTURE_TREEMAP)
        body(self, &treemap_structure, habitual, iterations);
    else if (self->work->structure == STRUCTURE_LIST)
        body(self, &list_structure, habitual, iterations);
    else
        body(self, &array_structure, habitual, iterations);
}
