/* The answers that need no trial. */
#pragma once

#include "workloads/workload.h"

/* Nominal and logical, over all threads, with the warm-up. */
typedef struct work_totals {
    double peak_live_bytes, bytes, objects, seconds;
} work_totals;

/* Answers `skipped` for work that is past a limit. */
work_totals total_work(const work *w);

_Noreturn void answer_describe(void);
_Noreturn void answer_size(const work *w);
