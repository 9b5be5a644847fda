/* Completing a trial's record before it is stored. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* `record` holds what the caller knows:
 *   id, rep, seed, status, reason;
 *   workload and gc (as the user wrote them, with options), workload_version, workload_options,
 *   runtime, gc_kind, structure, items, count, live_bytes, warmup, scaling, threads, pin, gc_cpus,
 *   pretouch and verify (booleans), stress (bytes, 0 for none);
 *   threads_spec and heap_spec (strings, in one canonical spelling; heap_spec and heap_bytes are
 *   null for an unbounded collector, and heap_bytes is the upper end of a range);
 *   cpus_available (how many distinct CPUs the trial may use, spares included);
 *   every field of the worker's answer; and for minheap, min_heap_bytes.
 *
 * For an ok trial this reads pauses.csv and latency.csv in `trial_dir` (NULL if there are no files)
 * and adds the derived measures and `flags`. For every trial it then adds each missing field as
 * null, gives each null measure a reason in `null_reasons`, and puts the fields in table order.
 * Fields that the table lacks are kept. Fails only if a file is unreadable or damaged, and even
 * then leaves a complete record. */
gboolean record_complete(json_t *record, const char *trial_dir, GError **error);

/* The same for an imported log, whose array of Pause is at hand. The record has its `flags` and
 * `null_reasons` already. */
void record_complete_log(json_t *record, const GArray *pauses);
