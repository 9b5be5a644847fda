/* trace.csv. Sizes are NAN where unknown. */
#pragma once

#include <glib.h>

typedef struct {
    double before_bytes;
    double used_bytes;
    double committed_bytes;
    double max_bytes;
} TraceSpace;

typedef struct {
    gint64 time_ns;
    const char *event; /* interned: "sample", or the kind of the collection that just ended */
    double rss_bytes;
    TraceSpace heap;
    TraceSpace young;
    TraceSpace old;
} TracePoint;

/* An array of TracePoint in order of time. */
GArray *trace_read(const char *path, GError **error);
