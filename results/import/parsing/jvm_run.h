/* A JvmRun is what a GC log tells about one run of a JVM. Times are in the log's own time base
 * (`clock`), and sizes are NAN where unknown. */
#pragma once

#include "results/events/pauses.h"
#include "results/events/trace.h"

#define NO_TIME G_MININT64

typedef enum {
    LOG_CLOCK_NONE,   /* no timestamps: the pauses lie end to end from 0 */
    LOG_CLOCK_DATE,   /* since 1970; J9 and JRockit write local time, which is taken as UTC */
    LOG_CLOCK_UPTIME, /* since the JVM started */
    LOG_CLOCK_NANOS,  /* the first decorator in ns: timenanos (System.nanoTime), or uptimenanos */
} LogClock;

typedef struct {
    double before_bytes;
    double after_bytes;
    double committed_bytes;
} Occupancy;

typedef struct {
    Occupancy young;
    Occupancy old;
} Generations;

/* A HeapEvent is the end of a pause or concurrent phase that gave sizes or finished a cycle. */
typedef struct {
    gint64 time_ns;
    const char *kind;
    Occupancy heap;
    gint32 generations; /* an index into the run's, or -1; jvm_run_trace_point() looks it up */
    gboolean ends_cycle;
} HeapEvent;

/* A PauseSum stands for pauses or delays of which the log gives only a sum, at `time_ns`. */
typedef struct {
    gint64 time_ns;
    gint64 total_ns;
    gint64 max_ns; /* NO_TIME where unknown */
    gint32 count;  /* 0 where unknown */
    gint32 thread; /* as in Pause */
} PauseSum;

/* An UnreadLine looks like a pause, but could not be read. */
typedef struct {
    const char *file; /* interned */
    guint64 line;
    const char *problem;
} UnreadLine;

#define UNREAD_LINES_KEPT 1000

typedef struct Piece Piece;

/* Each format has one LogFormat, so formats are compared by address. */
typedef struct {
    const char *name;    /* as in a record's log.format */
    const char *runtime; /* as in a record's runtime */
    bool dates_are_utc;

    /* The rest is optional, for a format that keeps facts of its own about each piece of a run. */
    size_t state_size;
    /* This is called just before the tail's events are appended to the head's. */
    void (*join)(Piece *head, const Piece *tail);
    /* This is called once all the pieces of the run are joined. */
    void (*settle)(Piece *piece);
} LogFormat;

typedef struct {
    const LogFormat *format;
    const char *collector; /* such as g1, zgc-generational or gencon; NULL where unknown */
    char *jvm_version;     /* NULL where unknown */
    GPtrArray *files;      /* interned paths, in order of time */

    LogClock clock;
    gint64 first_ns; /* the interval that the log covers */
    gint64 last_ns;
    gint64 first_date_ns; /* the date at first_ns, or NO_TIME */

    /* These Pauses are in order of start, and never overlap: if rounded timestamps say so, the
     * later is moved. A stall's `thread` indexes `threads`. `kind` is a literal, not interned. */
    GArray *pauses;
    GPtrArray *threads;  /* names */
    GArray *heap_events; /* HeapEvent, in order of time */
    GArray *generations; /* Generations */
    GArray *pause_sums;  /* PauseSum: Metronome's quanta; not in `pauses` */
    GArray *pacing;      /* PauseSum: each thread's delay by Shenandoah's pacer; not in `pauses` */
    double heap_max_bytes;
    double young_max_bytes;
    double old_max_bytes;

    /* Each of these is the reason why the log can't tell something, or NULL if it can. */
    const char *pauses_unknown;
    const char *stalls_unknown;
    const char *collected_unknown;
    const char *timeline_unknown; /* where the pauses lie, exactly enough for MMU */
    gboolean has_gap;             /* collections are missing between first_ns and last_ns */

    gboolean has_summed_pauses; /* some of `pauses` are sums over a JRockit collection */
    gboolean ends_amid_sizes;   /* the log ends after generations' sizes, before their pause */

    guint64 unread_count;
    GArray *unread; /* UnreadLine: the first UNREAD_LINES_KEPT */
} JvmRun;

void jvm_run_init(JvmRun *run, const LogFormat *format);
void jvm_run_clear(JvmRun *run);

/* Returns whether the log showed any pause, stall or collection. */
gboolean jvm_run_has_events(const JvmRun *run);

/* Returns the row of trace.csv for one of `heap_events`, in the log's time base. */
TracePoint jvm_run_trace_point(const JvmRun *run, guint index);
