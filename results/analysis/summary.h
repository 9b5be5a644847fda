/* Configurations, grouped into contests and ranked. A summary borrows from its Results. */
#pragma once

#include "results/analysis/configuration.h"
#include "results/analysis/judgement.h"

/* The configurations that did the same work on one machine with the same heap. An unbounded
 * collector is a member at every heap size of its work. */
typedef struct {
    const char *machine;
    const char *heap_spec; /* NULL if every member is unbounded */
    const Trial *settings; /* a member's, to read the work from */
    char *title;           /* "paper array, 2 threads, heap 3x", and whatever else varies */
    GPtrArray *members;    /* Configuration; those that failed too, but no instrumented one */
    const Field *metric;   /* what it is ranked by */
} Contest;

typedef struct {
    const Configuration *configuration; /* NULL in an overall ranking */
    GPtrArray *cases; /* in an overall ranking, its Configuration in each contest; otherwise NULL */
    const char *gc;
    const Field *metric;
    Estimate estimate;
    double score; /* the estimate as it follows from its ratio to the best, which sets the order */
    Estimate ratio; /* to the baseline, or without one to the best; exactly 1 for that one */
    gboolean is_reference, is_paired; /* whether it is that one, and whether the ratio is paired */
    Judgement judgement;              /* of the ratio; the reference has none */
    guint rank;      /* 1 + how many are better beyond the noise; 0 where that can't be told */
    guint last_rank; /* rank + how many it ties with: the worst place that the noise allows */
    gboolean tied;   /* with at least one other */
    gboolean apart;  /* the value is an estimate, ranked among the other estimates only */
} Standing;

typedef struct {
    const char *machine;
    guint contests;    /* how many every contender finished: the geometric mean is over these */
    guint left_out;    /* how many some contender did not */
    GArray *standings; /* Standing, best first; empty if contests is 0 */
} Overall;

typedef struct {
    const Results *results;
    char *baseline;            /* a collector, or NULL */
    GPtrArray *machines;       /* strings */
    GPtrArray *configurations; /* Configuration */
    GPtrArray *contests;       /* Contest */
    GPtrArray *varying;        /* Field: the settings of the work that titles must mention */
    const Field *metric;       /* the one that the user asked to rank by, or NULL */
    GHashTable *labels;        /* see collector_labels() */
} Summary;

Summary *summary_new(const Results *results, const char *baseline);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

/* Ranks every contest by this metric, in place of its usual one. NULL changes nothing. */
void summary_rank_by(Summary *summary, const Field *metric);

/* An array of Standing, best first, of the members that compete and have the metric. */
GArray *contest_rank(const Contest *contest, const Field *metric, const char *baseline);

/* Times in a heap that barely suffices would mislead, so such a contest is ranked by its heaps. */
gboolean contest_is_heap_search(const Contest *contest);

/* A standing with its estimate, but with no ratio or rank yet. */
Standing standing_unranked(const Configuration *configuration, const Field *metric);
/* Of two standings in one ranking: a over b, and whether a is lower or higher beyond the noise. */
Ratio standing_ratio(const Standing *a, const Standing *b);
Order standing_order(const Standing *a, const Standing *b);

/* Whether its members' values of a metric tell which is better. */
gboolean contest_compares(const Contest *contest, const Field *metric);
/* "2", or "1-3" for a tie; "-" where there is no standing or no rank. */
char *standing_rank_text(const Standing *standing);

/* Ranks collectors by the geometric mean of a metric. A collector that has the metric nowhere on
 * the machine is no contender, and imported logs take no part. */
Overall *summary_overall(const Summary *summary, const char *machine, const Field *metric);
void overall_free(Overall *overall);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overall, overall_free)

/* Whether any trial took turns. */
bool summary_took_turns(const Summary *summary);

/* A collector's name, or for a library the name of its file. */
const char *summary_label(const Summary *summary, const char *gc);

/* "paper array, 2 threads", and whatever else varies in this summary. */
char *summary_work_title(const Summary *summary, const Trial *settings);
char *summary_work_title_without(const Summary *summary, const Trial *settings,
                                 const Field *left_out);
/* The same as it was asked for, which holds on every machine: "paper array, all threads". */
char *summary_request_title(const Summary *summary, const Trial *settings);

/* A metric such as per_object.EVENT needs an event that some trial was asked to count. */
bool summary_check_metric(const Summary *summary, const Field *metric, GError **error);

/* The names of the events that any configuration counted, as borrowed strings. */
GPtrArray *summary_events(const Summary *summary);
