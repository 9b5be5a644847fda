/* What a trace tells of its program: allocation, survival and live size, phase by phase. */
#pragma once

#include "results/traces/load.h"

#define PHASES_ERROR_THIN (phases_thin_quark())
GQuark phases_thin_quark(void);

/* The time from one collection to the next, or several such. */
typedef struct {
    double start_ns, end_ns;
    double allocated_bytes;
    double kept_bytes;     /* what came to the old space */
    double promoted_bytes; /* the part of that which minor collections are seen to copy; or NAN */
    double survivor_bytes; /* in the young space, summed over `minors` */
    double first_live_bytes, last_live_bytes;
    guint minors, majors, collections;
} Phase;

typedef struct {
    GArray *steps; /* Phase: one for each collection after the first */
    Phase whole;
    double peak_live_bytes;
    double unjudged_ns; /* at the end, past the last major collection that tells the live size */
    bool live_is_bound; /* no major collection tells the live size, so it may be far less */
    bool concurrent;    /* allocation during a cycle is not in the trace */
} Phases;

/* Fails with PHASES_ERROR_THIN, and a message that says what the trace lacks. */
Phases *phases_new(const Trace *trace, GError **error);
void phases_free(Phases *phases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phases, phases_free)

/* The sum over a stretch of the trace's time. Bytes of a step that it cuts are prorated. The mean
 * live size is in both members. */
Phase phases_between(const Phases *phases, double start_ns, double end_ns);

/* For the `replay` workload: see workloads/core/phases.h. */
char *phases_text(const Phases *phases);
