#pragma once

#include <glib.h>

#define PAUSE_ALL_THREADS (-1)

typedef struct {
    gint64 start_ns;
    gint64 end_ns;
    const char *kind; /* interned */
    gint32 thread;    /* or PAUSE_ALL_THREADS */
    gboolean stall;
    double before_bytes; /* NAN where unknown */
    double after_bytes;
    const char *cause; /* as the runtime names it, interned; NULL where unknown */
} Pause;

/* Reads pauses.csv into an array of Pause in order of start, stalls included. */
GArray *pauses_read(const char *path, GError **error);

/* Returns the time in which at least one thread is paused or stalled. */
gint64 pauses_covered_ns(const GArray *pauses);

/* Returns the time in pauses that stop all threads. */
gint64 pauses_world_stopped_ns(const GArray *pauses);
