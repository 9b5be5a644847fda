/* How much of what is allocated survives the nursery, and whether a nursery still pays. It counts
 * bytes, not time, so that a trial behaves the same on every run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct gc_survival {
    double rate; /* a running mean */
    bool stale;  /* the nursery has been out of use, so the next sample counts for more */
    unsigned trusted_cycles;
} gc_survival;

/* Call this after a minor collection. The mean covers about `window_bytes` of allocation. */
void gc_survival_observe(gc_survival *survival, size_t new_bytes, size_t survived_bytes,
                         size_t window_bytes);
/* After a major collection ends a nursery bypass, returns whether to try the nursery again. */
bool gc_survival_wants_sample(gc_survival *survival);
/* `room_bytes` is what the old space has free beside its live objects. */
bool gc_survival_defeats_nursery(const gc_survival *survival, size_t live_bytes, size_t room_bytes);
