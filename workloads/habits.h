/* Habits that programmers are warned against, as options of the workloads that make structures:
 * pooling them, giving them finalizers, and asking for collections. */
#pragma once

#include "workloads/structures/structure.h"

/* A workload's own options follow these. */
enum { OPTION_POOL, OPTION_FINALIZABLE, OPTION_COLLECT_EVERY, HABIT_OPTION_COUNT };
enum { POOL_OFF, POOL_CONTAINERS, POOL_ALL };
extern const char *const pool_modes[];

#define HABIT_OPTIONS                                                                              \
    [OPTION_POOL] = {.name = "pool",                                                               \
                     .type = GC_OPTION_CHOICE,                                                     \
                     .choices = pool_modes,                                                        \
                     .help =                                                                       \
                         "Reuse each dead structure: emptied, or with its nodes and strings too"}, \
    [OPTION_FINALIZABLE] = {.name = "finalizable",                                                 \
                            .type = GC_OPTION_COUNT,                                               \
                            .max = 100,                                                            \
                            .help = "Percent of the structures whose top object has a finalizer"}, \
    [OPTION_COLLECT_EVERY] = {                                                                     \
        .name = "collect-every",                                                                   \
        .type = GC_OPTION_COUNT,                                                                   \
        .max = INT64_MAX,                                                                          \
        .help = "Each thread asks for a full collection after this many iterations; 0 for never"}

/* A workload that has these options starts its state with this struct. */
typedef struct habits {
    const structure *kind;
    uint64_t random; /* separate, so that finalizers do not change the structures */
    uint64_t since_collection;
} habits;

const char *habits_refusal(const work *w);
const char *habits_why_unscoped(const work *w);
const char *habits_why_ignored(const work *w, unsigned option);
void habits_begin(runner *self, const structure *kind);
/* Calls `iterate` for all the iterations, with collections between if they are asked for. */
void habits_iterate(runner *self, uint64_t iterations, void (*iterate)(runner *, uint64_t));

GC_INLINE uint64_t habit(const runner *self, unsigned option) {
    return self->work->options[option].number;
}

GC_INLINE bool has_habits(const runner *self) {
    return habit(self, OPTION_POOL) || habit(self, OPTION_FINALIZABLE);
}

GC_INLINE void perhaps_add_finalizer(runner *self, gc_ref made) {
    uint64_t percent = habit(self, OPTION_FINALIZABLE);
    if (percent > 0 && random_below(&((habits *)self->state)->random, 100) < percent)
        gc_add_finalizer(self->mutator, made);
}
