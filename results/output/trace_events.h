/* One trial in the Trace Event format, which Perfetto and chrome://tracing open. */
#pragma once

#include "results/folder/trial.h"

/* A track for each mutator, with its pauses and stalls, and counters of heap and resident size.
 * `pauses` holds Pause, and `trace` holds TracePoint. */
gboolean trace_events_write(const Trial *trial, const GArray *pauses, const GArray *trace,
                            const char *path, GError **error);
