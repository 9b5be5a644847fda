/* The answers that need no trial. */
#pragma once

#include "gc/collector.h"
#include "workloads/core/workload.h"

/* Nominal and logical, over all threads, with the warm-up. */
typedef struct work_totals {
    double peak_live_bytes, bytes, objects, seconds;
    double malloc_bytes, unreclaimed_bytes; /* the physical memory that it takes without a heap */
} work_totals;

/* Answers `skipped` for work that is past a limit. */
work_totals total_work(const work *w);

_Noreturn void answer_describe(void);
/* `worker_path` is that of the worker with the collector's fast paths. */
_Noreturn void answer_check(const gc_config *config, const char *worker_path, gc_library library);
_Noreturn void answer_size(const work *w);
