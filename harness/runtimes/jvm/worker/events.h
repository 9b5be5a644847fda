/* The part of a JVM's log that falls in the measured interval. */
#pragma once

#include "harness/runtimes/worker/reply.h"

/* By CLOCK_MONOTONIC. */
typedef struct {
    gint64 start_ns, end_ns;
} Interval;

/* Times count from the start of the interval. */
typedef struct {
    GArray *pauses; /* Pause; a stall's thread is a mutator's index */
    GArray *trace;  /* TracePoint */
} Events;

/* Reads the log through the importer, and adds what only it can tell to an answer that has
 * `gc_stats`. A log that may have lost a pause is a crash. */
Events events_read(GBytes *text, Interval interval, json_t *answer);
