/* These types hold the rows of trace.csv. An unknown size is NAN. */
#pragma once

#include "results/events/derived.h"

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

/* Computes a point's derived columns. Call it for each point in order. `kind` may be NULL. */
Derived trace_derive(Derivation *so_far, const TracePoint *point, EventClass *kind);

int trace_by_time(gconstpointer a, gconstpointer b);

/* Returns an array of TracePoint in order of time. The derived columns are not read. */
GArray *trace_read(const char *path, GError **error);

/* Returns whether this minor collection gave way to a full one before it moved anything. Serial
 * logs those without the generations' sizes. Call it for each collection in turn. */
bool trace_is_abandoned(bool *has_generations, const TracePoint *point, EventClass kind);
