/* The old collections are reduced to a few points, each the lowest of its stretch, since garbage
 * that a collection leaves can only add to the live size. Slopes are medians over all pairs of
 * points (Theil and Sen), against the time in which the program ran: a leak that has filled the
 * heap hardly grows by the clock, because the program hardly runs. */
#include "results/import/diagnosis/growth.h"

#include "results/base/stats.h"

enum { MOST_POINTS = 24, LEAST_TAIL_POINTS = 3 };
/* Of the pairs of points in the later half, at least this share must rise. */
#define RISING_SHARE 0.8
/* A cache that warms up grows ever more slowly. A leak keeps this share of its earlier pace. */
#define KEPT_PACE 0.4
/* A rise is no trend if one step makes this share of it. */
#define ONE_STEP_SHARE 0.85
/* The later half must add this share of the live size, and more than the log's rounding. */
#define LEAST_RISE_SHARE 0.05
#define LEAST_RISE_BYTES (4 * MIB)
/* A heap is full at the first share of its limit, and collapses to below the second of that. */
#define FULL_SHARE 0.8
#define COLLAPSE_SHARE 0.5
/* A trend is not judged across a gap of this share of its time. */
#define LONGEST_GAP_SHARE 0.3

typedef struct {
    double running_s[MOST_POINTS], wall_s[MOST_POINTS], bytes[MOST_POINTS];
    guint count;
} Points;

static Points reduce(const History *history) {
    const GArray *olds = history->olds;
    const OldCollection *all = (const OldCollection *)(void *)olds->data;
    bool is_timed = history->run->clock != LOG_CLOCK_NONE;
    double span_s = all[olds->len - 1].running_s - all[0].running_s;
    Points points = {.count = 0};
    for (guint i = 0, last_bin = 0; i < olds->len; i++) {
        double place = is_timed && span_s > 0 ? (all[i].running_s - all[0].running_s) / span_s
                                              : (double)i / (olds->len - 1);
        guint bin = MAX(last_bin, (guint)(CLAMP(place, 0, 1) * (MOST_POINTS - 1)));
        bool is_new = i == 0 || bin != last_bin;
        points.count += is_new;
        last_bin = bin;
        guint at = points.count - 1;
        if (is_new || all[i].survived_bytes < points.bytes[at]) {
            points.running_s[at] = is_timed ? all[i].running_s : i;
            points.wall_s[at] = (double)(all[i].end_ns - history->run->first_ns) / 1e9;
            points.bytes[at] = all[i].survived_bytes;
        }
    }
    return points;
}

/* Returns the first of the points in the last `share` of the time, but leaves at least `least`. */
static guint start_of_last(const Points *points, double share, guint least) {
    const double *x = points->running_s;
    double from_s = x[points->count - 1] - share * (x[points->count - 1] - x[0]);
    guint first = 0;
    while (first + least < points->count && x[first] < from_s)
        first++;
    return first;
}

/* `rising_share` may be NULL. */
static double slope(const double *x, const double *y, guint first, guint end,
                    double *rising_share) {
    double slopes[MOST_POINTS * MOST_POINTS / 2];
    size_t count = 0, rising = 0;
    for (guint i = first; i < end; i++) {
        for (guint j = i + 1; j < end; j++) {
            if (x[j] > x[i]) {
                slopes[count++] = (y[j] - y[i]) / (x[j] - x[i]);
                rising += y[j] > y[i];
            }
        }
    }
    if (rising_share)
        *rising_share = (double)rising / (double)MAX(count, 1);
    stats_sort(slopes, count);
    return count ? (slopes[(count - 1) / 2] + slopes[count / 2]) / 2 : NAN;
}

/* Once a cache is full, old collections may stop altogether. The heap then ends far below where the
 * trend would have taken it. */
static bool ends_level(const History *history, const Points *points, double pace) {
    guint last = points->count - 1;
    double usual_s = (points->running_s[last] - points->running_s[0]) / (history->olds->len - 1);
    double since_s = history->final_running_s - points->running_s[last];
    return since_s > 2 * usual_s &&
           history->final_floor_bytes < points->bytes[last] + KEPT_PACE * pace * since_s;
}

/* Returns whether one short step makes nearly all of the rise, as when a program loads more data.
 */
static bool rises_at_once(const Points *points, guint first, guint end) {
    const double *x = points->running_s, *y = points->bytes;
    double lowest = y[first], highest = y[first], step = 0;
    for (guint i = first + 1; i < end; i++) {
        lowest = fmin(lowest, y[i]);
        highest = fmax(highest, y[i]);
        if (2 * (x[i] - x[i - 1]) < x[end - 1] - x[first])
            step = fmax(step, y[i] - y[i - 1]);
    }
    return step > ONE_STEP_SHARE * (highest - lowest);
}

static bool keeps_rising(const History *history, const Points *points) {
    const double *x = points->running_s, *y = points->bytes;
    guint end = points->count, half = start_of_last(points, 0.5, GROWTH_LEAST_COLLECTIONS);
    if (end < GROWTH_LEAST_COLLECTIONS)
        return false;
    double rising_share, pace = slope(x, y, half, end, &rising_share);
    double tail_pace = slope(x, y, start_of_last(points, 0.25, LEAST_TAIL_POINTS), end, NULL);
    /* The first quarter is left out, as a program may load much data before it starts to leak. */
    guint second = start_of_last(points, 0.75, GROWTH_LEAST_COLLECTIONS);
    double earlier_pace = slope(x, y, second, MAX(half + 1, second + 2), NULL);
    return rising_share >= RISING_SHARE && tail_pace >= KEPT_PACE * pace &&
           pace >= KEPT_PACE * earlier_pace && y[end - 1] > y[end - 3] &&
           pace * (x[end - 1] - x[half]) >= fmax(LEAST_RISE_SHARE * y[end - 1], LEAST_RISE_BYTES) &&
           !rises_at_once(points, half, end) && !ends_level(history, points, pace);
}

/* Some collections leave less garbage than the others: Serial compacts fully only in every fourth.
 * Returns whether the last point falls by no more than an earlier dip, after which the rise went
 * on. */
static bool ends_in_a_dip(const Points *points) {
    const double *x = points->running_s, *y = points->bytes;
    guint last = points->count - 1;
    double deepest = 0;
    for (guint i = 1; i + 1 < last; i++)
        if (y[i] < y[i - 1] && x[i + 1] > x[i - 1])
            deepest = fmax(deepest,
                           y[i - 1] - y[i] +
                               (y[i + 1] - y[i - 1]) * (x[i] - x[i - 1]) / (x[i + 1] - x[i - 1]));
    return last > GROWTH_LEAST_COLLECTIONS && y[last] < y[last - 1] &&
           y[last - 1] - y[last] <= deepest && y[last] - y[0] > 2 * deepest;
}

static bool rises(const History *history) {
    if (history->olds->len < GROWTH_LEAST_COLLECTIONS)
        return false;
    Points points = reduce(history);
    if (keeps_rising(history, &points))
        return true;
    if (!ends_in_a_dip(&points))
        return false;
    points.count--;
    return keeps_rising(history, &points);
}

/* Returns how many old collections came before the last collapse of a full heap, or 0. That is what
 * an OutOfMemoryError does when it ends the thread that leaked. Go and V8 log no limit. */
static guint count_before_collapse(const History *history) {
    if (!g_str_equal(history->run->format->runtime, "jvm"))
        return 0;
    const OldCollection *all = (const OldCollection *)(void *)history->olds->data;
    for (guint i = history->olds->len - 1; i > 0; i--)
        if (all[i - 1].survived_bytes >= FULL_SHARE * all[i - 1].capacity_bytes &&
            all[i].survived_bytes < COLLAPSE_SHARE * all[i - 1].survived_bytes)
            return i;
    return 0;
}

/* A concurrent cycle leaves varying amounts of garbage, which can hide a rise. This removes those
 * that left more than a later full collection did. It fails if that leaves a long time unseen. */
static bool remove_overestimates(GArray *olds) {
    OldCollection *all = (OldCollection *)(void *)olds->data;
    double bound_bytes = INFINITY, longest_gap_s = 0;
    guint first = olds->len;
    for (guint i = olds->len; i-- > 0;) {
        if (!all[i].is_full && all[i].survived_bytes > bound_bytes)
            continue;
        if (all[i].is_full)
            bound_bytes = all[i].survived_bytes;
        if (first < olds->len)
            longest_gap_s = fmax(longest_gap_s, all[first].running_s - all[i].running_s);
        all[--first] = all[i];
    }
    double span_s = all[olds->len - 1].running_s - all[first].running_s;
    g_array_remove_range(olds, 0, first);
    return first > 0 && longest_gap_s <= LONGEST_GAP_SHARE * span_s;
}

/* Returns those of the first `count` old collections that keep rising, or NULL. */
static GArray *find_rising(const History *history, guint count) {
    if (count < GROWTH_LEAST_COLLECTIONS)
        return NULL;
    History part = *history;
    g_autoptr(GArray) olds = part.olds = g_array_new(FALSE, FALSE, sizeof(OldCollection));
    g_array_append_vals(olds, history->olds->data, count);
    if (count < history->olds->len)
        part.final_running_s = NAN;
    return rises(&part) || (remove_overestimates(olds) && rises(&part)) ? g_steal_pointer(&olds)
                                                                        : NULL;
}

Growth growth_of(const History *history) {
    Growth growth = {NAN, NULL, false};
    guint count = history->olds->len;
    if (count < LEAST_TAIL_POINTS)
        return growth;
    Points points = reduce(history);
    if (history->run->clock != LOG_CLOCK_NONE)
        growth.bytes_per_s =
            slope(points.wall_s, points.bytes,
                  start_of_last(&points, 0.5, GROWTH_LEAST_COLLECTIONS), points.count, NULL);
    growth.rising = find_rising(history, count);
    if (growth.rising)
        return growth;
    growth.rising = find_rising(history, count_before_collapse(history));
    growth.filled_heap = growth.rising != NULL;
    return growth;
}

void growth_clear(Growth *self) {
    g_clear_pointer(&self->rising, g_array_unref);
}
