/* How much of what is allocated survives the nursery, and whether a nursery and ageing still pay.
 * It counts bytes and objects, not time, so that a trial behaves the same on every run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct gc_survival {
    /* These are running means of what survives, for each byte that is allocated. */
    double bytes, objects;
    unsigned trusted_cycles, earned_cycles;
    bool ageing_is_futile;
    size_t aged_bytes, outlasting_bytes;
} gc_survival;

/* Call this after a minor collection. The means cover about `window_bytes` of allocation. */
void gc_survival_observe(gc_survival *survival, size_t new_bytes, size_t survived_bytes,
                         size_t survived_objects, size_t window_bytes);
/* When a bypass of the nursery begins, returns whether it should end with a new sample. */
bool gc_survival_wants_sample(gc_survival *survival);
/* The two sizes are the old space's. */
bool gc_survival_defeats_nursery(const gc_survival *survival, size_t live_bytes,
                                 size_t usable_bytes);

/* Of `aged_bytes` that were kept young, `outlasting_bytes` survived once more. Ageing is judged
 * whenever `enough_bytes` have aged. */
void gc_survival_observe_ageing(gc_survival *survival, size_t aged_bytes, size_t outlasting_bytes,
                                size_t enough_bytes);
