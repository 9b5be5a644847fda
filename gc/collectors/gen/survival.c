#include "gc/collectors/gen/survival.h"

/* Above this survival rate a sample is costly and seldom differs, so up to a few cycles skip
 * it: one more for each sample that agrees. */
#define NEARLY_ALL 0.75
enum { TRUSTED_CYCLES = 3 };

/* These are rough costs, in nanoseconds. Only their ratios matter. */
#define COPY_OBJECT_COST 10.0
#define COPY_BYTE_COST 0.04
#define COLD_BYTE_COST 0.1 /* of writing to memory that is not in the cache */
#define MARK_OBJECT_COST 8.0

void gc_survival_observe(gc_survival *survival, size_t new_bytes, size_t survived_bytes,
                         size_t survived_objects, size_t window_bytes) {
    if (new_bytes == 0)
        return;
    double all_bytes = (double)(window_bytes + new_bytes);
    double kept = (double)window_bytes / all_bytes;
    survival->bytes = kept * survival->bytes + (double)survived_bytes / all_bytes;
    survival->objects = kept * survival->objects + (double)survived_objects / all_bytes;
    if (survival->bytes <= NEARLY_ALL)
        survival->trusted_cycles = survival->earned_cycles = 0;
}

bool gc_survival_wants_sample(gc_survival *survival) {
    if (survival->trusted_cycles > 0) {
        survival->trusted_cycles--;
        return false;
    }
    survival->trusted_cycles = survival->earned_cycles;
    survival->earned_cycles += survival->earned_cycles < TRUSTED_CYCLES;
    return true;
}

/* Both costs are for one allocated byte. Each byte that enters the old space brings the next
 * marking nearer. Without a nursery, survivors also lie scattered among the dead, and hold more
 * lines. */
bool gc_survival_defeats_nursery(const gc_survival *survival, size_t live_bytes,
                                 size_t usable_bytes) {
    double rate = survival->bytes < 1 ? survival->bytes : 1;
    double live = (double)live_bytes, usable = (double)usable_bytes;
    if (live >= usable * rate)
        return false;
    double marking = MARK_OBJECT_COST * live * survival->objects / survival->bytes;
    double with_nursery = survival->objects * COPY_OBJECT_COST + survival->bytes * COPY_BYTE_COST +
                          rate * (COLD_BYTE_COST + marking / (usable - live));
    return with_nursery > COLD_BYTE_COST + marking / (usable - live / rate);
}

/* Ageing costs a second copy of what outlasts it, and saves promoting the rest. */
void gc_survival_observe_ageing(gc_survival *survival, size_t aged_bytes, size_t outlasting_bytes,
                                size_t enough_bytes) {
    survival->aged_bytes += aged_bytes;
    survival->outlasting_bytes += outlasting_bytes;
    if (survival->aged_bytes < enough_bytes)
        return;
    survival->ageing_is_futile = 2 * survival->outlasting_bytes > survival->aged_bytes;
    survival->aged_bytes = survival->outlasting_bytes = 0;
}
