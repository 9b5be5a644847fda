/* This loads traces from a trace.csv, a GC log, or the trials of a result folder. */
#pragma once

#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/trial_events.h"

#include <jansson.h>

#include <stdbool.h>

typedef struct {
    char *origin;             /* the file, and which of its runs */
    char *name;               /* of the program or workload */
    char *gc;                 /* NULL where unknown */
    double heap_bytes;        /* the limit; NAN where unknown */
    char *heap;               /* as it was asked for, or that limit; NULL where unknown */
    bool synthetic;           /* one of our workloads, and no real program */
    bool timed;               /* false for a log without timestamps */
    GArray *points;           /* TracePoint */
    GArray *pauses;           /* Pause; NULL unless trace_load_one() found them */
    json_t *findings;         /* as in a record; NULL unless the trace is from a log */
    char *pauses_path;        /* or NULL */
    PauseCounts pause_counts; /* of that file */
} Trace;

void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Hands over one trace at a time, which the visitor then owns. `paths` ends with NULL. The files of
 * a rotated log are joined. A path without any trace is an error. */
typedef void TraceVisitor(Trace *trace, void *data);
bool traces_visit(const char *const *paths, TraceVisitor *visit, void *data, GError **error);

/* Loads the one trace at a path. If there are several, the error says how to name one. */
Trace *trace_load_one(const char *path, GError **error);

/* Returns a title such as "javac on jvm-g1 at 200M". */
char *trace_title(const Trace *trace);
/* Returns the first fields of a row of output: `trace`, `name`, `gc`, `heap` and `heap_bytes`. */
json_t *trace_describe(const Trace *trace);
