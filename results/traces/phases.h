/* Phases estimate a program's allocation, survival and live size over time, from its trace. */
#pragma once

#include "results/traces/load.h"

#define PHASES_ERROR_THIN (phases_thin_quark())
GQuark phases_thin_quark(void);

/* A Phase is a step, which is the time from one collection to the next, or a sum of steps. */
typedef struct {
    double start_ns, end_ns;
    double allocated_bytes;
    double kept_bytes;     /* what entered the old space */
    double promoted_bytes; /* the part of that which minor collections are seen to copy; or NAN */
    double survivor_bytes; /* in the young space, summed over `minors` */
    double first_live_bytes, last_live_bytes;
    guint minors, majors, collections;
} Phase;

typedef struct {
    GArray *steps; /* Phase: one for each collection after the first */
    Phase whole;
    double peak_live_bytes;
    double unjudged_ns; /* the time after the last major collection that gives the live size */
    bool live_is_bound; /* no major collection gives the live size, so it may be far less */
    bool concurrent;    /* allocation during a cycle is not in the trace */
} Phases;

/* Fails with PHASES_ERROR_THIN, and a message that says what the trace lacks. */
Phases *phases_new(const Trace *trace, GError **error);
void phases_free(Phases *phases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phases, phases_free)

/* Sums the steps over a stretch of the trace's time, and prorates the bytes of a step that is cut.
 * Both `first_live_bytes` and `last_live_bytes` get the mean live size. */
Phase phases_between(const Phases *phases, double start_ns, double end_ns);

/* Encodes the phases for the `replay` workload, as workloads/core/phases.h describes. */
char *phases_text(const Phases *phases);
