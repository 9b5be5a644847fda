/* A JvmRun is what a GC log tells about one run of a JVM, or of a Go or Node program. Times are in
 * the log's own time base (`clock`), and sizes are NAN where unknown. */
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

/* A CpuTime is what the system counted for the pause that ends at `time_ns`. */
typedef struct {
    gint64 time_ns;
    gint64 pause_ns;
    gint64 user_ns, system_ns, real_ns;
} CpuTime;

/* A Stop is a safepoint that ends at `time_ns`. */
typedef struct {
    gint64 time_ns;
    gint64 length_ns;      /* from the request to stop */
    gint64 reach_ns;       /* until all threads had stopped; NO_TIME where unknown */
    const char *operation; /* interned; NULL where unknown */
    bool is_collection;
} Stop;

/* A Failure is a pause in which the collector had to give up its usual way of working. */
typedef struct {
    gint64 time_ns;   /* of its end */
    const char *name; /* a literal */
} Failure;

typedef enum { TALLY_LIVE, TALLY_RECLAIMED, TALLY_PROMOTED, TALLY_KINDS } TallyKind;

/* A Tally is a figure that a collector counts itself, and that the heap's sizes would not give. */
typedef struct {
    gint64 time_ns;
    TallyKind kind;
    double bytes;
} Tally;

/* A run has this many arrays of events. Each event starts with its time. */
enum { SERIES_PAUSES, SERIES_HEAP_EVENTS, SERIES_COUNT = 8 };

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
    const char *writer;    /* interned: its container or process, where a file names them */
    GPtrArray *files;      /* interned paths, in order of time */

    LogClock clock;
    gint64 first_ns; /* the interval that the log covers */
    gint64 last_ns;
    gint64 first_date_ns; /* the date at first_ns, or NO_TIME */
    int zone_s;           /* of the log's dates, east of UTC */

    union {
        struct {
            /* These Pauses are in order of start, and never overlap: if rounded timestamps say so,
             * the later is moved. A stall's `thread` indexes `threads`. `kind` is a literal. */
            GArray *pauses;
            GArray *heap_events; /* HeapEvent, in order of time */
            GArray *pause_sums;  /* PauseSum: Metronome's quanta; not in `pauses` */
            GArray *pacing;      /* PauseSum: each thread's delay by Shenandoah's pacer; likewise */
            GArray *cpu_times, *stops, *failures, *tallies;
        };
        GArray *series[SERIES_COUNT];
    };
    GPtrArray *threads;  /* names */
    GArray *generations; /* Generations */
    double region_bytes; /* of G1 */
    double heap_max_bytes;
    double young_max_bytes;
    double old_max_bytes;

    /* Each of these is the reason why the log can't tell something, or NULL if it can. */
    const char *pauses_unknown;
    const char *stalls_unknown;
    const char *collected_unknown;
    const char *timeline_unknown; /* where the pauses lie, exactly enough for MMU */
    gboolean has_gap;             /* collections are missing between first_ns and last_ns */

    gboolean shows_start; /* first_ns is when the program started */
    gboolean lists_only_gc_stops;
    gboolean has_summed_pauses; /* some of `pauses` are sums over a JRockit collection */
    gboolean ends_amid_sizes;   /* the log ends after generations' sizes, before their pause */

    guint64 repeated_count; /* of pauses that were in the files twice, and count once */
    guint64 unread_count;
    GArray *unread; /* UnreadLine: the first UNREAD_LINES_KEPT */
} JvmRun;

void jvm_run_init(JvmRun *run, const LogFormat *format);
void jvm_run_clear(JvmRun *run);

static inline gint64 series_time_ns(const GArray *series, guint index) {
    size_t size = g_array_get_element_size((GArray *)series);
    return *(const gint64 *)(const void *)(series->data + index * size);
}

/* Removes the events that are not from `from_ns` to `to_ns`. */
void series_keep(GArray *series, gint64 from_ns, gint64 to_ns);

/* Returns whether the log showed any pause, stall or collection. */
gboolean jvm_run_has_events(const JvmRun *run);

/* Returns the row of trace.csv for one of `heap_events`, in the log's time base. */
TracePoint jvm_run_trace_point(const JvmRun *run, guint index);
