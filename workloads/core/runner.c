#include "workloads/core/runner.h"

#include "gc/gc.h"
#include "workloads/core/random.h"

void runner_init(runner *self, const work *w, unsigned index, gc_mutator *mutator) {
    *self = (runner){.mutator = mutator,
                     .random = random_stream(w->seed, index),
                     .scratch = gc_push(mutator, GC_NULL),
                     .work = w,
                     .index = index};
    release_sample_restart(self);
}

uint64_t runners_checksum(const runner *runners, unsigned count) {
    uint64_t checksum = 0, unordered = 0;
    for (unsigned i = 0; i < count; i++) {
        checksum = random_scramble(checksum ^ runners[i].checksum);
        unordered += runners[i].unordered;
    }
    return checksum + unordered;
}
