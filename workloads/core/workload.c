#include "workloads/core/workload.h"

/* Reading the clock drains the pipeline, and costs 2% of the first time and 0.5% of the second. */
enum { LEAST_UNBATCHED_NS = 2000, BATCH_NS = 8000 };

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
