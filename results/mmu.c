/* A thread's timeline is the union of the all-thread pauses and its own, as disjoint spans.
 *
 * MMU: any window can slide, without losing paused time, until it ends where a span ends or starts
 * at 0. So one pass over the spans' ends is exact.
 *
 * BMU: the worst window of length at least w is exactly w long, or else runs from the start of one
 * span to the end of another. Dinkelbach's iteration finds the worst of those: given the highest
 * paused share d so far, one pass finds the window with the most paused - d × length, whose share
 * is higher unless d is the maximum. It takes a handful of passes. */
#include "results/mmu.h"

#include "results/pauses.h"

#include <math.h>

/* Doubles hold nanoseconds exactly for 104 days. */
typedef struct {
    double start_ns;
    double end_ns;
    double before_ns; /* paused time before the span */
} Span;

typedef struct {
    Span *spans;
    guint count;
    guint *reach;  /* for each span, how many start at least a window before its end */
    double *least; /* scratch for Dinkelbach's iteration */
} Timeline;

static double paused_through(const Span *span) {
    return span->before_ns + span->end_ns - span->start_ns;
}

static void add_pause(Timeline *timeline, const Pause *pause, gint64 run_ns) {
    double start_ns = (double)MAX(pause->start_ns, 0), end_ns = (double)MIN(pause->end_ns, run_ns);
    if (start_ns >= end_ns)
        return;
    Span *last = timeline->count ? &timeline->spans[timeline->count - 1] : NULL;
    if (last && start_ns <= last->end_ns)
        last->end_ns = MAX(last->end_ns, end_ns);
    else
        timeline->spans[timeline->count++] =
            (Span){start_ns, end_ns, last ? paused_through(last) : 0};
}

/* Merges two arrays of pointers into one array of Pause, whose order is that of the addresses. */
static void fill_timeline(Timeline *timeline, const GPtrArray *shared, const GPtrArray *own,
                          gint64 run_ns) {
    timeline->count = 0;
    for (guint s = 0, o = 0; s < shared->len || o < own->len;) {
        gboolean from_shared =
            o == own->len || (s < shared->len && shared->pdata[s] < own->pdata[o]);
        add_pause(timeline, from_shared ? shared->pdata[s++] : own->pdata[o++], run_ns);
    }
}

/* The paused time before a moment by which `started` spans have started. */
static double paused_before(const Timeline *timeline, guint started, double moment_ns) {
    if (started == 0)
        return 0;
    const Span *span = &timeline->spans[started - 1];
    return span->before_ns + MIN(moment_ns, span->end_ns) - span->start_ns;
}

/* The highest paused share of a window of this length. Fills in `reach`. */
static double worst_window(Timeline *timeline, double window_ns) {
    const Span *spans = timeline->spans;
    guint started = 0;
    while (started < timeline->count && spans[started].start_ns <= window_ns)
        started++;
    double most_ns = paused_before(timeline, started, window_ns);

    started = 0;
    for (guint last = 0; last < timeline->count; last++) {
        double from_ns = spans[last].end_ns - window_ns;
        while (started <= last && spans[started].start_ns <= from_ns)
            started++;
        timeline->reach[last] = started;
        double paused_ns = paused_through(&spans[last]) - paused_before(timeline, started, from_ns);
        most_ns = MAX(most_ns, paused_ns);
    }
    return most_ns / window_ns;
}

/* One step of Dinkelbach's iteration. Returns `share` itself where there is no higher one. */
static double raise_share(Timeline *timeline, double share) {
    const Span *spans = timeline->spans;
    double least = INFINITY, best_gain = 0;
    guint best_last = 0;
    for (guint last = 0; last < timeline->count; last++) {
        least = MIN(least, spans[last].before_ns - share * spans[last].start_ns);
        timeline->least[last] = least;
        if (timeline->reach[last] == 0)
            continue;
        double gain = paused_through(&spans[last]) - share * spans[last].end_ns -
                      timeline->least[timeline->reach[last] - 1];
        if (gain > best_gain) {
            best_gain = gain;
            best_last = last;
        }
    }
    if (best_gain == 0)
        return share;
    guint first = timeline->reach[best_last] - 1;
    while (first > 0 && timeline->least[first - 1] == timeline->least[first])
        first--;
    return MAX(share, (paused_through(&spans[best_last]) - spans[first].before_ns) /
                          (spans[best_last].end_ns - spans[first].start_ns));
}

static void lower_point(Timeline *timeline, Utilization *point, gboolean with_bmu) {
    double share = worst_window(timeline, (double)point->window_ns);
    point->mmu = MIN(point->mmu, 1 - share);
    for (double previous = -1; with_bmu && share > previous && share < 1;) {
        previous = share;
        share = raise_share(timeline, share);
    }
    point->bmu = MIN(point->bmu, 1 - share);
}

/* Maps each thread that has pauses of its own to them, and puts the rest in `shared`. */
static GHashTable *split_by_thread(const GArray *pauses, GPtrArray *shared) {
    GHashTable *threads =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < pauses->len; i++) {
        Pause *pause = &g_array_index(pauses, Pause, i);
        gpointer thread = GINT_TO_POINTER(pause->thread);
        GPtrArray *list =
            pause->thread == PAUSE_ALL_THREADS ? shared : g_hash_table_lookup(threads, thread);
        if (!list)
            g_hash_table_insert(threads, thread, list = g_ptr_array_new());
        g_ptr_array_add(list, pause);
    }
    if (g_hash_table_size(threads) == 0)
        g_hash_table_insert(threads, NULL, g_ptr_array_new());
    return threads;
}

static void evaluate(const GArray *pauses, gint64 run_ns, Utilization *points, size_t count,
                     gboolean with_bmu) {
    for (size_t p = 0; p < count; p++) {
        gboolean fits = points[p].window_ns > 0 && points[p].window_ns <= run_ns;
        points[p].mmu = points[p].bmu = fits ? 1 : NAN;
    }
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    g_autoptr(GHashTable) threads = split_by_thread(pauses, shared);
    g_autofree Span *spans = g_new(Span, pauses->len);
    g_autofree guint *reach = g_new(guint, pauses->len);
    g_autofree double *least = g_new(double, pauses->len);
    Timeline timeline = {spans, 0, reach, least};

    GHashTableIter each;
    g_hash_table_iter_init(&each, threads);
    for (gpointer own; g_hash_table_iter_next(&each, NULL, &own);) {
        fill_timeline(&timeline, shared, own, run_ns);
        for (size_t p = 0; p < count; p++)
            if (points[p].mmu > 0)
                lower_point(&timeline, &points[p], with_bmu);
    }
}

void mmu_curve(const GArray *pauses, gint64 run_ns, Utilization *points, size_t count) {
    evaluate(pauses, run_ns, points, count, TRUE);
}

double mmu_at(const GArray *pauses, gint64 run_ns, gint64 window_ns) {
    Utilization point = {.window_ns = window_ns};
    evaluate(pauses, run_ns, &point, 1, FALSE);
    return point.mmu;
}
