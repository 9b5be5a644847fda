/* A trial's files of raw events, checked against its record. A file that was cut short at the end
 * of a row is valid CSV, and would give plausible, wrong curves. */
#pragma once

#include "results/events/latency.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/trial.h"

/* NAN where the record does not tell how many rows there are. */
typedef struct {
    double pauses, stalls;
} PauseCounts;

PauseCounts trial_pause_counts(const Trial *trial);
GArray *pauses_read_counted(const char *path, PauseCounts expected, GError **error);

/* As pauses_read(), latency_read() and trace_read(). */
GArray *trial_read_pauses(const Trial *trial, GError **error);
GArray *trial_read_latency(const Trial *trial, GError **error);
GArray *trial_read_trace(const Trial *trial, GError **error);
