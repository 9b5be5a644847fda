/* An Experiment is what `advise` tries: a part of a trace, its speed, collectors and heaps. */
#pragma once

#include "harness/plan/choice.h"
#include "results/traces/phases.h"

typedef struct {
    double pause_s, heap_bytes; /* infinite where there is no goal */
    double overhead;            /* the share of time in pauses and stalls */
} Goals;

typedef struct {
    Goals goals;
    double budget_s;
    bool as_json;
    gint64 start_us;                                  /* when the command began (monotonic) */
    const char *path, *collectors, *threads, *output; /* as they were typed */
    /* With a command, the candidates run that in place of a replay. Each may be NULL. */
    const char *command, *input, *prepare, *load;
} Question;

typedef struct {
    const Question *question;
    const Trace *trace;
    const Phases *phases;
    double trial_s;          /* how long one trial takes */
    double speed;            /* the replay's pace over the trace's */
    double start_ns, end_ns; /* the part that is replayed, in the trace's time */
    bool is_excerpt;         /* if so, the replay also forces a major collection */
    GPtrArray *collectors;   /* as --gc names them */
    GArray *heaps;           /* guint64, ascending; empty if none could hold the live set */
    char *check_collector;   /* the trace's own collector; NULL if it can't be run here */
    guint64 check_heap_bytes;
} Experiment;

Experiment *experiment_new(const Question *question, const Trace *trace, const Phases *phases,
                           GError **error);
void experiment_free(Experiment *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* Fills in the flags of `run` that follow from the question alone. */
void question_fill_flags(const Question *question, Flags *flags);
/* Fills in the flags of a `run` whose plan holds every trial that the search may need. */
void experiment_fill_flags(const Experiment *self, Flags *flags);

/* Returns the JVM flags to advise for a member of `collectors`, or NULL if it is no JVM's. */
char *experiment_jvm_flags(const Experiment *self, const Choice *gc, guint64 heap_bytes);
