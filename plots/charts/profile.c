#include "plots/charts/profile.h"

#include "plots/charts/subject.h"
#include "plots/draw/label.h"
#include "results/base/error.h"
#include "results/events/latency.h"
#include "results/events/mmu.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/trial_events.h"

#include <math.h>

static const double NS_PER_S = 1e9;
static const double POINTS_PER_DECADE = 10;
static const double SHORTEST_WINDOW_NS = 1e4;
enum { HEAP_SLICES = 80, MAX_TEETH = 6, TEETH_IN_SLICE = 3, MARKERS = 4 };
enum { TIME_SLICES = 100, LOG_SLICES = 200 };
static const double SHORTEST_MMU_RUN_S = 0.01; /* below it, a record has no MMU */

static void add_point(Series *series, double x, double y, double bound) {
    Point point = {x, y, bound, NAN};
    g_array_append_val(series->points, point);
}

/* Markers go at the end and at even steps, staggered so that curves that coincide all show. */
static void place_markers(Series *series) {
    guint count = series->points->len, step = MAX(count / MARKERS, 1);
    guint first = step * (series->style.marker * 5 % STYLE_MARKERS) / STYLE_MARKERS;
    for (guint i = 0; i < count; i++) {
        Point *point = &g_array_index(series->points, Point, i);
        if (i % step == first || i + 1 == count)
            point->high = point->y;
    }
}

static void note_repetitions(Series *series, const Configuration *configuration) {
    series->shown = label_count(configuration->ok->len, "repetition");
}

static int longest_first(gconstpointer left, gconstpointer right) {
    gint64 a = ((const LatencyBucket *)left)->high_ns, b = ((const LatencyBucket *)right)->high_ns;
    return (a < b) - (a > b);
}

/* The k-th longest of n samples is at n / k, so the shortest is at 1 and the longest at n. */
static void add_percentiles(Series *series, GArray *buckets) {
    g_array_sort(buckets, longest_first);
    gint64 total = 0, passed = 0;
    for (guint i = 0; i < buckets->len; i++)
        total += g_array_index(buckets, LatencyBucket, i).count;
    guint next = 0;
    for (gint64 rank = 1; rank <= total;) {
        while (passed < rank)
            passed += g_array_index(buckets, LatencyBucket, next++).count;
        gint64 length_ns = MAX(g_array_index(buckets, LatencyBucket, next - 1).high_ns, 1);
        Point point = {(double)total / (double)rank, (double)length_ns / NS_PER_S, NAN, NAN};
        g_array_prepend_val(series->points, point);
        gint64 further = (gint64)((double)rank * pow(10, 1 / POINTS_PER_DECADE));
        rank = MAX(rank + 1, MIN(further, total));
    }
    place_markers(series);
}

/* A log's rows of pauses may be partial, or lack their times. Its record then lacks the measure
 * that would come from them, and says why. */
static bool log_tells(const Trial *trial, const char *metric, GError **error) {
    if (!trial_text(trial, "source") || !isnan(trial_number(trial, metric)))
        return true;
    g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, trial_null_reason(trial, metric));
    return false;
}

static bool lists_every_pause(const Trial *trial, GError **error) {
    return trial_number(trial, "pauses") == 0 || log_tells(trial, "pause_p50_ms", error);
}

/* The runs in a log are no repetitions of one thing, and the worst is of most interest. */
static const Trial *trial_to_follow(const Configuration *configuration) {
    const Trial *trial = configuration_typical(configuration);
    for (guint t = 0; subject_is_log(configuration) && t < configuration->ok->len; t++)
        if (trial_number(configuration->ok->pdata[t], "pause_max_ms") >
            fmax(trial_number(trial, "pause_max_ms"), 0))
            trial = configuration->ok->pdata[t];
    return trial;
}

static bool has_stalls(const Trial *trial) {
    return trial_number(trial, "stalls") > 0;
}

static bool add_lengths(const Configuration *configuration, bool stalls, Series *series,
                        GError **error) {
    g_autoptr(GArray) pooled = g_array_new(FALSE, FALSE, sizeof(LatencyBucket));
    for (guint t = 0; t < configuration->ok->len; t++) {
        if (stalls && !has_stalls(configuration->ok->pdata[t]))
            continue;
        if (!lists_every_pause(configuration->ok->pdata[t], error))
            return false;
        g_autoptr(GArray) pauses = trial_read_pauses(configuration->ok->pdata[t], error);
        if (!pauses)
            return false;
        for (guint i = 0; i < pauses->len; i++) {
            const Pause *pause = &g_array_index(pauses, Pause, i);
            gint64 length_ns = pause->end_ns - pause->start_ns;
            LatencyBucket one = {length_ns, length_ns, 1};
            if (pause->stall == stalls)
                g_array_append_val(pooled, one);
        }
    }
    add_percentiles(series, pooled);
    note_repetitions(series, configuration);
    return true;
}

bool profile_pauses(const Configuration *configuration, Series *series, GError **error) {
    return add_lengths(configuration, false, series, error);
}

bool profile_stalls(const Configuration *configuration, Series *series, GError **error) {
    return add_lengths(configuration, true, series, error);
}

/* A marker hides its neighbours, so each cell of a grid keeps only its longest event. */
static bool add_times(const Trial *trial, bool stalls, Series *series, GError **error) {
    if (!lists_every_pause(trial, error) || !log_tells(trial, "wall_s", error))
        return false;
    g_autoptr(GArray) pauses = trial_read_pauses(trial, error);
    if (!pauses)
        return false;
    series->shown = g_strdup_printf("trial %s", trial_text(trial, "id"));
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        if (pause->stall != stalls)
            continue;
        double last_ns = fmax((double)g_array_index(pauses, Pause, pauses->len - 1).start_ns, 1);
        double start_ns = fmax((double)pause->start_ns, 0);
        double length_ns = fmax((double)(pause->end_ns - pause->start_ns), 1);
        guint row = (guint)(log10(length_ns) * POINTS_PER_DECADE);
        gpointer cell =
            GUINT_TO_POINTER(row * (TIME_SLICES + 1) + (guint)(start_ns / last_ns * TIME_SLICES));
        if (!g_hash_table_contains(cells, cell)) {
            g_hash_table_insert(cells, cell, GUINT_TO_POINTER(series->points->len));
            add_point(series, 0, 0, NAN);
        }
        Point *longest = &g_array_index(series->points, Point,
                                        GPOINTER_TO_UINT(g_hash_table_lookup(cells, cell)));
        if (length_ns / NS_PER_S > longest->y)
            *longest = (Point){start_ns / NS_PER_S, length_ns / NS_PER_S, NAN, NAN};
    }
    return true;
}

bool profile_pause_times(const Configuration *configuration, Series *series, GError **error) {
    return add_times(trial_to_follow(configuration), false, series, error);
}

bool profile_stall_times(const Configuration *configuration, Series *series, GError **error) {
    const Trial *trial = trial_to_follow(configuration);
    return !has_stalls(trial) || add_times(trial, true, series, error);
}

bool profile_latency(const Configuration *configuration, Series *series, GError **error) {
    g_autoptr(GArray) pooled = g_array_new(FALSE, FALSE, sizeof(LatencyBucket));
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        g_autoptr(GArray) buckets = trial_read_latency(trial, error);
        if (!buckets)
            return false;
        /* The longest sample is known exactly, and its bucket ends there. */
        double longest_ns = round(trial_number(trial, "latency_max_us") * 1000);
        for (guint i = 0; i < buckets->len; i++) {
            LatencyBucket bucket = g_array_index(buckets, LatencyBucket, i);
            if (i + 1 == buckets->len && longest_ns >= (double)bucket.low_ns)
                bucket.high_ns = (gint64)fmin(longest_ns, (double)bucket.high_ns);
            g_array_append_val(pooled, bucket);
        }
    }
    add_percentiles(series, pooled);
    note_repetitions(series, configuration);
    return true;
}

static double run_ns(const Trial *trial) {
    return fmax(trial_number(trial, "wall_s") * NS_PER_S, 0);
}

/* Up to the shortest repetition, so that every point speaks for all of them. A log's go up to its
 * longest run, and skip the empty decades: it is alone in its panel, and may pause for seconds. */
static GArray *mmu_windows(const Configuration *configuration) {
    bool log = subject_is_log(configuration);
    double first_ns = SHORTEST_WINDOW_NS, last_ns = NAN;
    for (guint t = 0; t < configuration->ok->len; t++)
        last_ns = (log ? fmax : fmin)(last_ns, run_ns(configuration->ok->pdata[t]));
    last_ns = fmin(last_ns, (double)G_MAXINT64 / 2);
    if (log) {
        double longest_ns = trial_number(trial_to_follow(configuration), "pause_max_ms") * 1e6;
        first_ns = fmax(first_ns, pow(10, floor(log10(longest_ns)) - 1));
    }
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Utilization));
    for (guint i = 0;; i++) {
        double window_ns = round(first_ns * pow(10, i / POINTS_PER_DECADE));
        if (window_ns > last_ns)
            return windows;
        Utilization window = {.window_ns = (gint64)window_ns};
        g_array_append_val(windows, window);
    }
}

bool profile_mmu(const Configuration *configuration, Series *series, GError **error) {
    g_autoptr(GArray) windows = mmu_windows(configuration);
    Utilization *curve = &g_array_index(windows, Utilization, 0);
    for (guint i = 0; i < windows->len; i++)
        add_point(series, (double)curve[i].window_ns / NS_PER_S, NAN, NAN);
    for (guint t = 0; t < configuration->ok->len && windows->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        if (trial_number(trial, "wall_s") >= SHORTEST_MMU_RUN_S &&
            !log_tells(trial, "mmu_10ms", error))
            return false;
        g_autoptr(GArray) pauses = trial_read_pauses(trial, error);
        if (!pauses)
            return false;
        if (trial_is(trial, "mmu_upper_bound") && !series->variant) {
            series->variant = g_strdup("upper bound");
            series->variant_order = 1;
        }
        mmu_curve(pauses, (gint64)round(run_ns(trial)), curve, windows->len);
        for (guint i = 0; i < windows->len; i++) {
            Point *worst = &g_array_index(series->points, Point, i);
            worst->y = fmin(worst->y, curve[i].mmu);
            worst->low = fmin(worst->low, curve[i].bmu);
        }
    }
    place_markers(series);
    note_repetitions(series, configuration);
    return true;
}

void profile_envelope(GArray *points, guint slices) {
    if (points->len == 0)
        return;
    Point *all = &g_array_index(points, Point, 0);
    double start = all[0].x, end = all[points->len - 1].x, span = (end - start) / slices;
    guint kept = 0;
    for (guint i = 0, slice = 1; i < points->len; slice++) {
        Point band = {NAN, NAN, NAN, NAN};
        for (; i < points->len && (slice == slices || all[i].x < start + slice * span); i++) {
            band.x = all[i].y < band.y ? band.x : all[i].x;
            band.y = fmax(band.y, all[i].y);
            band.low = fmin(band.low, all[i].y);
        }
        if (!isnan(band.y))
            all[kept++] = band;
    }
    /* The bands at the ends reach as far as the points did. */
    all[kept - 1].x = end;
    all[0].x = start;
    g_array_set_size(points, kept);
}

/* A tooth is a fall by a third of the range. A few are drawn as they are. Many would hide
 * the other curves, so then each slice spans several, and the teeth become a band. */
static guint heap_slices(const GArray *points) {
    double highest = NAN, lowest = NAN;
    for (guint i = 0; i < points->len; i++) {
        highest = fmax(highest, g_array_index(points, Point, i).y);
        lowest = fmin(lowest, g_array_index(points, Point, i).y);
    }
    guint teeth = 0;
    for (guint i = 1; i < points->len; i++)
        teeth += g_array_index(points, Point, i - 1).y - g_array_index(points, Point, i).y >
                 (highest - lowest) / 3;
    return teeth > MAX_TEETH ? MIN(teeth / TEETH_IN_SLICE, HEAP_SLICES) : HEAP_SLICES;
}

static void add_size(Series *series, const TracePoint *at, double bytes) {
    if (!isnan(bytes))
        add_point(series, (double)at->time_ns / NS_PER_S, bytes / MIB, NAN);
}

bool profile_trial_heap(const Trial *trial, Series *series, GError **error) {
    g_autoptr(GArray) trace = trial_read_trace(trial, error);
    if (!trace)
        return false;
    bool has_heap = g_strcmp0(trial_text(trial, "gc_kind"), "malloc") != 0;
    for (guint i = 0; has_heap && i < trace->len; i++) {
        const TracePoint *at = &g_array_index(trace, TracePoint, i);
        add_size(series, at, at->heap.before_bytes);
        add_size(series, at, at->heap.used_bytes);
    }
    bool resident = series->points->len == 0;
    for (guint i = 0; resident && i < trace->len; i++) {
        const TracePoint *at = &g_array_index(trace, TracePoint, i);
        add_size(series, at, at->rss_bytes);
    }
    series->variant = g_strdup(resident ? "resident" : "heap in use");
    series->variant_order = resident;
    series->shown = g_strdup_printf("trial %s", trial_text(trial, "id"));
    return true;
}

bool profile_heap(const Configuration *configuration, Series *series, GError **error) {
    if (!profile_trial_heap(trial_to_follow(configuration), series, error))
        return false;
    profile_envelope(series->points,
                     subject_is_log(configuration) ? LOG_SLICES : heap_slices(series->points));
    place_markers(series);
    return true;
}
