#include "workloads/core/workload.h"

#include "workloads/core/random.h"
#include "workloads/core/release.h"

/* Reading the clock drains the pipeline, and costs 2% of the first time and 0.5% of the second. */
enum { LEAST_UNBATCHED_NS = 2000, BATCH_NS = 8000 };

extern const workload workload_paper, workload_bosl, workload_boll, workload_sosl, workload_soll,
    workload_gcbench, workload_handoff, workload_mutate, workload_fragment, workload_large,
    workload_replay;

const workload *const workloads[] = {
    &workload_paper,    &workload_bosl,    &workload_boll,    &workload_sosl,
    &workload_soll,     &workload_gcbench, &workload_handoff, &workload_mutate,
    &workload_fragment, &workload_large,   &workload_replay,  NULL,
};

const char *const structure_names[] = {
    [STRUCTURE_TREEMAP] = "treemap",
    [STRUCTURE_LIST] = "list",
    [STRUCTURE_ARRAY] = "array",
    NULL,
};

uint64_t work_share(const work *w, uint64_t amount, unsigned index) {
    return w->weak ? amount : amount / w->threads + (index < amount % w->threads);
}

uint64_t work_live_share(const work *w) {
    return work_share(w, w->live_bytes, w->threads - 1);
}

uint64_t work_batch(const work *w) {
    uint64_t iteration_ns = w->workload->size(w).iteration_ns;
    return iteration_ns < LEAST_UNBATCHED_NS && !w->rate ? BATCH_NS / iteration_ns : 1;
}

void runner_init(runner *self, const work *w, unsigned index, gc_mutator *mutator) {
    *self = (runner){.mutator = mutator,
                     .random = random_stream(w->seed, index),
                     .scratch = gc_push(mutator, GC_NULL),
                     .work = w,
                     .index = index};
    release_sample_restart(self);
}

uint64_t runners_checksum(const runner *runners, unsigned count) {
    uint64_t checksum = 0, finalized = 0;
    for (unsigned i = 0; i < count; i++) {
        checksum = random_scramble(checksum ^ runners[i].checksum);
        finalized += runners[i].finalized;
    }
    return checksum + finalized;
}
