/* What `advise` is to try: which part of a trace, how fast, on which collectors and heaps. */
#pragma once

#include "harness/request/run_options.h"
#include "results/traces/phases.h"

typedef struct {
    double pause_s, heap_bytes; /* infinite where there is no goal */
    double overhead;            /* the share of time in pauses and stalls */
} Goals;

typedef struct {
    Goals goals;
    double budget_s;
    bool as_json;
    gint64 start_us;                                  /* of the command, by the monotonic clock */
    const char *path, *collectors, *threads, *output; /* as they were typed */
} Question;

typedef struct {
    const Question *question;
    const Trace *trace;
    const Phases *phases;
    double trial_s;          /* that one replay takes */
    double speed;            /* its pace over the trace's */
    double start_ns, end_ns; /* the part that is replayed, in the trace's time */
    bool is_excerpt;         /* and so includes a major collection that is asked for */
    GPtrArray *collectors;   /* as --gc names them */
    GArray *heaps;           /* guint64, ascending; empty if none could hold the live set */
    char *check_collector;   /* the trace's own, with its heap; NULL if that can't be run */
    guint64 check_heap_bytes;
} Experiment;

Experiment *experiment_new(const Question *question, const Trace *trace, const Phases *phases,
                           GError **error);
void experiment_free(Experiment *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* Those of a `run` whose plan holds every trial that may be needed. */
void experiment_fill_flags(const Experiment *self, Flags *flags);

/* For a production JVM, from a member of `collectors`; NULL for a collector that is no JVM's. */
char *experiment_jvm_flags(const char *text, guint64 heap_bytes);
