/* A thread's timeline is the union of the all-thread pauses and its own, as disjoint spans.
 *
 * MMU: any window can slide, without losing paused time, until it ends where a span ends or starts
 * at 0. So one pass over the spans' ends is exact.
 *
 * BMU: the worst window of length at least w is exactly w long, or else runs from the start of one
 * span to the end of another. Dinkelbach's iteration finds the worst of those: given the highest
 * paused share d so far, one pass finds the window with the most paused - d × length, whose share
 * is higher unless d is the maximum. It takes a handful of passes.
 *
 * Most windows fall well short of the worst so far, on this thread or an earlier one. A pass leaps
 * over as many spans as could not make up the shortfall. */
#include "results/events/mmu.h"

#include "results/events/pauses.h"

#include <math.h>

/* Doubles hold nanoseconds exactly for 104 days. */
typedef struct {
    double start_ns;
    double end_ns;
    double before_ns;  /* paused time before the span */
    double through_ns; /* and up to its end */
} Span;

typedef struct {
    Span *spans;
    guint count;
} Timeline;

static double paused_through(const Span *span) {
    return span->through_ns;
}

static void add_pause(Timeline *timeline, const Pause *pause, gint64 run_ns) {
    double start_ns = (double)MAX(pause->start_ns, 0), end_ns = (double)MIN(pause->end_ns, run_ns);
    if (start_ns >= end_ns)
        return;
    Span *last = timeline->count ? &timeline->spans[timeline->count - 1] : NULL;
    if (!last || start_ns > last->end_ns) {
        double before_ns = last ? last->through_ns : 0;
        last = &timeline->spans[timeline->count++];
        *last = (Span){start_ns, end_ns, before_ns, 0};
    }
    last->end_ns = MAX(last->end_ns, end_ns);
    last->through_ns = last->before_ns + last->end_ns - last->start_ns;
}

/* Merges two lists of pauses. Both point into one sorted array, so addresses give the order. */
static void fill_timeline(Timeline *timeline, const GPtrArray *shared, const GPtrArray *own,
                          gint64 run_ns) {
    timeline->count = 0;
    for (guint s = 0, o = 0; s < shared->len || o < own->len;) {
        gboolean from_shared =
            o == own->len || (s < shared->len && shared->pdata[s] < own->pdata[o]);
        add_pause(timeline, from_shared ? shared->pdata[s++] : own->pdata[o++], run_ns);
    }
}

static double span_start(const Span *span) {
    return span->start_ns;
}

static double span_end(const Span *span) {
    return span->end_ns;
}

/* Returns the first span from `from` on whose rising key is over the limit, or `stop`. It is
 * usually near, so strides and a count beat bisection, whose branches can't be predicted. */
static inline guint first_over(const Span *spans, guint from, guint stop,
                               double (*key)(const Span *), double limit) {
    enum { NEXT_DOOR = 2, STRIDE = 8 };
    for (guint near = MIN(from + NEXT_DOOR, stop); from < near; from++)
        if (key(&spans[from]) > limit)
            return from;
    for (guint step = STRIDE; step <= stop - from && key(&spans[from + step - 1]) <= limit;
         step += step / STRIDE)
        from += step;
    while (STRIDE <= stop - from && key(&spans[from + STRIDE - 1]) <= limit)
        from += STRIDE;
    guint first = from;
    for (guint i = from; i < MIN(from + STRIDE - 1, stop); i++)
        first += key(&spans[i]) <= limit;
    return first;
}

/* Returns the paused time before a moment. `started` counts the spans that start by then, and
 * carries over from the call for an earlier moment. */
static inline double paused_before(const Timeline *timeline, guint *started, double moment_ns) {
    *started = first_over(timeline->spans, *started, timeline->count, span_start, moment_ns);
    if (*started == 0)
        return timeline->spans[0].before_ns;
    const Span *span = &timeline->spans[*started - 1];
    return MIN(span->through_ns, span->before_ns + moment_ns - span->start_ns);
}

/* Returns the most paused time in any window of this length, or `most_ns` if that is more. */
static double worst_window(const Timeline *timeline, double window_ns, double most_ns) {
    const Span *spans = timeline->spans;
    guint started = 0;
    most_ns = fmax(most_ns, paused_before(timeline, &started, window_ns) - spans[0].before_ns);
    started = 0;
    for (guint last = 0; last < timeline->count;) {
        double outside_ns = paused_before(timeline, &started, spans[last].end_ns - window_ns);
        most_ns = MAX(most_ns, spans[last].through_ns - outside_ns);
        /* Later windows exclude at least as much, so spans that can't win are skipped. */
        last = first_over(spans, last + 1, timeline->count, paused_through, most_ns + outside_ns);
    }
    return most_ns;
}

/* Starts tracks the spans at which a window may start. A window's paused - share × length is a term
 * for its end less a cost for its start, so the cheapest start is the best. */
typedef struct {
    guint priced;    /* spans before this one have their cost computed, or are too early */
    guint admitted;  /* spans before this one leave the window long enough */
    guint cheapest;  /* of the priced ones */
    double least;    /* its cost */
    double at_least; /* no admitted start that matters costs less */
} Starts;

static void admit_starts(Starts *starts, const Span *spans, guint last, double window_ns,
                         double share) {
    guint from = starts->admitted;
    starts->admitted =
        first_over(spans, from, last + 1, span_start, spans[last].end_ns - window_ns);
    if (starts->admitted == from)
        return;
    double bound = spans[from].before_ns - share * spans[starts->admitted - 1].start_ns;
    starts->at_least = MIN(starts->at_least, bound);
}

static void price_starts(Starts *starts, const Span *spans, guint last, double window_ns,
                         double share) {
    guint i = starts->priced;
    /* A window over twice the length has a half that is no better, so early starts are skipped. */
    if (i < starts->admitted)
        i = first_over(spans, i, starts->admitted, span_start, spans[last].end_ns - 2 * window_ns);
    for (; i <= last && spans[i].start_ns <= spans[last].end_ns - window_ns; i++) {
        double cost = spans[i].before_ns - share * spans[i].start_ns;
        starts->cheapest = cost < starts->least ? i : starts->cheapest;
        starts->least = MIN(starts->least, cost);
    }
    starts->priced = starts->admitted = i;
    starts->at_least = starts->least;
}

/* Does one step of Dinkelbach's iteration, over windows from the start of one span to the end of
 * another. Returns `share` itself if none has a higher one. A window that does not beat this share
 * can't beat a higher one, so `first` and `end` close in on those that do. */
static double raise_share(const Span *spans, guint *first, guint *end, double window_ns,
                          double share) {
    Starts starts = {*first, *first, *first, INFINITY, INFINITY};
    double raised = share;
    gboolean beaten = FALSE, leapt = FALSE;
    for (guint last = *first, next, stop = *end; last < stop; last = next) {
        next = last + 1;
        if (leapt)
            admit_starts(&starts, spans, last, window_ns, share);
        double through_ns = spans[last].through_ns;
        double worth = through_ns - share * spans[last].end_ns;
        if (!leapt || worth > starts.at_least)
            price_starts(&starts, spans, last, window_ns, share);
        if (worth > starts.at_least) {
            const Span *start = &spans[starts.cheapest];
            raised = MAX(raised,
                         (through_ns - start->before_ns) / (spans[last].end_ns - start->start_ns));
            *first = beaten ? *first : starts.cheapest;
            *end = last + 1;
            beaten = TRUE;
        } else if (starts.admitted < stop) {
            /* A later window needs this much more paused time to win, from any start. Only half is
             * skipped, since a skip loosens `at_least` by about as much. */
            double lacking_ns =
                MIN(starts.at_least - worth,
                    share * window_ns - (through_ns - spans[starts.admitted].before_ns));
            next = first_over(spans, next, stop, paused_through, through_ns + lacking_ns / 2);
        }
        leapt = next > last + 1;
    }
    return raised;
}

static void lower_point(const Timeline *timeline, Utilization *point, gboolean with_bmu) {
    double window_ns = (double)point->window_ns;
    double paused_ns = worst_window(timeline, window_ns, floor((1 - point->mmu) * window_ns));
    point->mmu = MIN(point->mmu, 1 - paused_ns / window_ns);
    double share = MAX(paused_ns / window_ns, 1 - point->bmu);
    guint first = 0, end = timeline->count;
    for (double previous = -1; with_bmu && share > previous && share < 1;) {
        previous = share;
        share = raise_share(timeline->spans, &first, &end, window_ns, share);
    }
    point->bmu = MIN(point->bmu, 1 - share);
}

/* Skipping spans defeats the prefetcher, so all window lengths are tried on a slice of spans while
 * it is cached. A slice overlaps the last by two windows, and grows until that is a small part. */
static void lower_curve(const Timeline *timeline, Utilization *points, size_t count,
                        gboolean with_bmu) {
    enum { SLICE_SPANS = 4096, SLICE_PER_OVERLAP = 8 };
    typedef struct {
        guint from, done;
    } Progress;
    g_autofree Progress *progress = g_new0(Progress, count);
    for (guint end = 0; end < timeline->count;) {
        end += MIN(SLICE_SPANS, timeline->count - end);
        for (size_t p = 0; p < count; p++) {
            Progress *at = &progress[p];
            gboolean due = end == timeline->count ||
                           (end - at->done) / SLICE_PER_OVERLAP >= at->done - at->from;
            if (!due || !(points[p].mmu > 0))
                continue;
            lower_point(&(Timeline){timeline->spans + at->from, end - at->from}, &points[p],
                        with_bmu);
            double reach_ns = timeline->spans[end - 1].end_ns - 2 * (double)points[p].window_ns;
            *at = (Progress){first_over(timeline->spans, at->from, end, span_end, reach_ns), end};
        }
    }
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
        lower_curve(&timeline, points, count, with_bmu);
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
