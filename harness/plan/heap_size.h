/* The sizes that a heap is derived from: the machine's memory, and a measured live set. */
#pragma once

#include "harness/plan/job.h"

/* Physical memory, or the limit of this process's control groups if that is less. */
uint64_t heap_memory_bytes(void);

/* The range that HotSpot gives a heap when it is told none. */
void heap_jvm_default(uint64_t memory_bytes, uint64_t *min_bytes, uint64_t *max_bytes);

/* Whether the job's objects differ from their logical sizes, so that its worker has to weigh them.
 */
bool heap_live_is_measured(const Job *job);

/* An answer that is `ok`, with `peak_live_bytes`, or `skipped`. `known` remembers the sizes; one
 * that it lacks is left out of the answer unless `may_run`. NULL where the worker failed. */
json_t *heap_measure_live(const Job *job, json_t *known, bool may_run, GError **error);
