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

/* The paused time before a moment. `started` counts the spans that start by then, and carries over
 * from an earlier moment. */
static double paused_before(const Timeline *timeline, guint *started, double moment_ns) {
    while (*started < timeline->count && timeline->spans[*started].start_ns <= moment_ns)
        (*started)++;
    if (*started == 0)
        return 0;
    const Span *span = &timeline->spans[*started - 1];
    return span->before_ns + MIN(moment_ns, span->end_ns) - span->start_ns;
}

/* The highest paused share of a window of this length. */
static double worst_window(const Timeline *timeline, double window_ns) {
    const Span *spans = timeline->spans;
    guint started = 0;
    double most_ns = paused_before(timeline, &started, window_ns);
    started = 0;
    for (guint last = 0; last < timeline->count;) {
        double outside_ns = paused_before(timeline, &started, spans[last].end_ns - window_ns);
        most_ns = MAX(most_ns, paused_through(&spans[last]) - outside_ns);
        /* Later windows leave out at least as much, so most of them need no look. */
        while (last < timeline->count && paused_through(&spans[last]) - outside_ns <= most_ns)
            last++;
    }
    return most_ns / window_ns;
}

/* One step of Dinkelbach's iteration, over windows from the start of one span to the end of
 * another. Returns `share` itself where none has a higher one. A window that does not beat this
 * share can't beat a higher one, so `first` and `end` close in on those that do. */
static double raise_share(const Span *spans, guint *first, guint *end, double window_ns,
                          double share) {
    double least = INFINITY, raised = share;
    gboolean beaten = FALSE;
    guint started = *first, cheapest = *first, stop = *end;
    for (guint last = started; last < stop; last++) {
        for (; started <= last && spans[started].start_ns <= spans[last].end_ns - window_ns;
             started++) {
            double cost = spans[started].before_ns - share * spans[started].start_ns;
            cheapest = cost < least ? started : cheapest;
            least = MIN(least, cost);
        }
        double gain = paused_through(&spans[last]) - share * spans[last].end_ns - least;
        if (gain <= 0)
            continue;
        *first = beaten ? *first : cheapest;
        *end = last + 1;
        beaten = TRUE;
        raised = MAX(raised, (paused_through(&spans[last]) - spans[cheapest].before_ns) /
                                 (spans[last].end_ns - spans[cheapest].start_ns));
    }
    return raised;
}

static void lower_point(const Timeline *timeline, Utilization *point, gboolean with_bmu) {
    double window_ns = (double)point->window_ns;
    double share = worst_window(timeline, window_ns);
    point->mmu = MIN(point->mmu, 1 - share);
    guint first = 0, end = timeline->count;
    for (double previous = -1; with_bmu && share > previous && share < 1;) {
        previous = share;
        share = raise_share(timeline->spans, &first, &end, window_ns, share);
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
    Timeline timeline = {spans, 0};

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
