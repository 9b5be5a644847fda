#include "plots/charts/profile.h"

#include "plots/charts/subject.h"
#include "plots/draw/label.h"
#include "results/base/error.h"
#include "results/events/latency.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/trial_events.h"

#include <math.h>

enum { MARKERS = 4 };

void profile_add_point(Series *series, double x, double y, double bound) {
    Point point = {x, y, bound, NAN};
    g_array_append_val(series->points, point);
}

/* Markers go at the end and at even steps, staggered so that curves that coincide all show. */
void profile_place_markers(Series *series) {
    guint count = series->points->len, step = MAX(count / MARKERS, 1);
    guint first = step * (series->style.marker * 5 % STYLE_MARKERS) / STYLE_MARKERS;
    for (guint i = 0; i < count; i++) {
        Point *point = &g_array_index(series->points, Point, i);
        if (i % step == first || i + 1 == count)
            point->high = point->y;
    }
}

void profile_note_repetitions(Series *series, const Configuration *configuration) {
    series->shown = label_count(configuration->ok->len, "repetition");
}

static int longest_first(gconstpointer left, gconstpointer right) {
    gint64 a = ((const LatencyBucket *)left)->high_ns, b = ((const LatencyBucket *)right)->high_ns;
    return (a < b) - (a > b);
}

/* The k-th longest of n samples is at n / k, so the shortest is at 1 and the longest at n. */
void profile_add_percentiles(Series *series, GArray *buckets) {
    g_array_sort(buckets, longest_first);
    gint64 total = 0, passed = 0;
    for (guint i = 0; i < buckets->len; i++)
        total += g_array_index(buckets, LatencyBucket, i).count;
    guint next = 0;
    for (gint64 rank = 1; rank <= total;) {
        while (passed < rank)
            passed += g_array_index(buckets, LatencyBucket, next++).count;
        gint64 length_ns = MAX(g_array_index(buckets, LatencyBucket, next - 1).high_ns, 1);
        Point point = {(double)total / (double)rank, (double)length_ns / PROFILE_NS_PER_S, NAN,
                       NAN};
        g_array_prepend_val(series->points, point);
        gint64 further = (gint64)((double)rank * pow(10, 1 / POINTS_PER_DECADE));
        rank = MAX(rank + 1, MIN(further, total));
    }
    profile_place_markers(series);
}

/* A log's rows of pauses may be partial, or lack their times. Its record then lacks the measure
 * that would come from them, and says why. */
bool profile_log_tells(const Trial *trial, const Field *metric, GError **error) {
    if (!trial_json(trial, FIELD(log)) || !isnan(trial_number(trial, metric)))
        return true;
    g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, trial_null_reason(trial, metric));
    return false;
}

bool profile_lists_every_pause(const Trial *trial, GError **error) {
    return trial_number(trial, FIELD(pauses)) == 0 ||
           profile_log_tells(trial, FIELD(pause_p50_ms), error);
}

/* The runs in a log are no repetitions of one thing, and the worst is of most interest. */
const Trial *profile_trial_to_follow(const Configuration *configuration) {
    const Trial *trial = configuration_typical(configuration);
    for (guint t = 0; subject_is_log(configuration) && t < configuration->ok->len; t++)
        if (trial_number(configuration->ok->pdata[t], FIELD(pause_max_ms)) >
            fmax(trial_number(trial, FIELD(pause_max_ms)), 0))
            trial = configuration->ok->pdata[t];
    return trial;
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

static void add_size(Series *series, const TracePoint *at, double bytes) {
    if (!isnan(bytes))
        profile_add_point(series, (double)at->time_ns / PROFILE_NS_PER_S, bytes / MIB, NAN);
}

bool profile_trial_heap(const Trial *trial, Series *series, GError **error) {
    g_autoptr(GArray) trace = trial_read_trace(trial, error);
    if (!trace)
        return false;
    bool has_heap = g_strcmp0(trial_text(trial, FIELD(gc_kind)), "malloc") != 0;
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
    series->shown = g_strdup_printf("trial %s", trial_text(trial, FIELD(id)));
    return true;
}
