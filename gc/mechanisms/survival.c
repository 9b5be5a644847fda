#include "gc/mechanisms/survival.h"

/* A sample's weight is capped, since it may come from an unusual phase of the program. */
#define MOST_WEIGHT 0.25

/* Above this survival rate a sample is costly and seldom differs, so a few cycles skip it. */
#define NEARLY_ALL 0.75
enum { TRUSTED_CYCLES = 3 };

/* Rough costs of one byte, relative to each other: copying it out of the nursery, allocating it in
 * memory that is not in cache, and marking it. */
#define COPY_COST 8.0
#define COLD_COST 1.0
#define MARK_COST 3.0

void gc_survival_observe(gc_survival *survival, size_t new_bytes, size_t survived_bytes,
                         size_t window_bytes) {
    if (new_bytes == 0)
        return;
    double weight = (double)new_bytes / (double)(window_bytes + new_bytes);
    if (survival->stale || weight > MOST_WEIGHT)
        weight = MOST_WEIGHT;
    double sample = (double)survived_bytes / (double)new_bytes;
    survival->rate += weight * (sample - survival->rate);
    survival->stale = false;
    survival->trusted_cycles =
        sample > NEARLY_ALL && survival->rate > NEARLY_ALL ? TRUSTED_CYCLES : 0;
}

bool gc_survival_wants_sample(gc_survival *survival) {
    survival->stale = true;
    if (survival->trusted_cycles == 0)
        return true;
    survival->trusted_cycles--;
    return false;
}

bool gc_survival_defeats_nursery(const gc_survival *survival, size_t live_bytes,
                                 size_t room_bytes) {
    /* Each byte that enters the old space brings the next marking nearer. */
    double marking = MARK_COST * (double)live_bytes / (double)(room_bytes + 1);
    return survival->rate * (COPY_COST + marking) > COLD_COST + marking;
}
