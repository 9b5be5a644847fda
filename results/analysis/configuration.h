/* The repetitions of one configuration on one machine. */
#pragma once

#include "results/analysis/pairing.h"
#include "results/folder/fields.h"
#include "results/folder/load.h"

typedef enum { COST_WALL, COST_CPU, COST_CYCLES, COST_COUNT } Cost;

extern const Field *const LBO_METRICS[COST_COUNT];
/* The metric that holds the whole of a cost. */
const Field *cost_total(Cost cost);

/* The one flag that a configuration has by comparison, and no trial by itself. */
#define FLAG_HUGE_PAGES "huge-pages"

typedef struct Configuration Configuration;

typedef struct {
    Estimate overhead;
    const Configuration *baseline; /* whose cost outside pauses is the least; NULL if unknown */
} Lbo;

struct Configuration {
    const char *machine;
    const char *gc;
    const char *heap_spec; /* NULL for an unbounded collector */
    const Trial *settings; /* the trial to read settings from: the first ok one, or the first */
    GPtrArray *trials;     /* Trial, of every status */
    GPtrArray *ok;         /* Trial */
    guint statuses[STATUS_COUNT];
    gboolean instrumented; /* --verify or --stress: in no ranking, LBO or comparison */
    Lbo lbo[COST_COUNT];
    double huge_share;        /* of its resident memory, in huge pages; NAN where unknown */
    gboolean more_huge_pages; /* far more than a rival in one of its contests */
    GHashTable *samples;      /* Sample by metric, made when first asked for */
};

/* An array of Configuration, in a stable order: by machine, work, heap and collector. */
GPtrArray *configurations_new(const Results *results);

/* The median of a metric over the ok trials, unless it is null in half of them or more. */
Estimate configuration_estimate(const Configuration *configuration, const Field *metric);
const char *configuration_null_reason(const Configuration *configuration, const Field *metric);

const Sample *configuration_sample(const Configuration *configuration, const Field *metric);
/* a over b. It is paired wherever their trials ran in the same rounds. */
Ratio configuration_ratio(const Configuration *a, const Configuration *b, const Field *metric);

/* The ok trial with the median wall time, whose files stand for the rest. NULL if none is ok. */
const Trial *configuration_typical(const Configuration *configuration);

/* TRIAL_OK if every trial is ok, otherwise the commonest other status. */
Status configuration_status(const Configuration *configuration);
/* The reason that a trial with that status gave, or NULL. */
const char *configuration_reason(const Configuration *configuration);

/* Whether it takes part in rankings and LBO: not instrumented, and every trial is ok. */
gboolean configuration_competes(const Configuration *configuration);
/* `minheap` found one. */
gboolean configuration_has_minimum_heap(const Configuration *configuration);

/* Whether any of its trials took turns. */
gboolean configuration_took_turns(const Configuration *configuration);

/* Whether every trial was skipped. */
gboolean configuration_is_skipped(const Configuration *configuration);

/* Whether one had far more of its memory in huge pages than the other. */
gboolean configurations_differ_in_pages(const Configuration *a, const Configuration *b);

/* The flags that it or any of its trials has, as borrowed strings. */
GPtrArray *configuration_flags(const Configuration *configuration);

/* Equal for configurations that did the same work on the same machine. */
char *configuration_work_key(const Configuration *configuration);

/* "gen", or "gen at 64M" for a bounded collector. */
char *configuration_name(const Configuration *configuration);
