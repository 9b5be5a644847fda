#include "results/folder/trial_events.h"

#include "results/base/error.h"
#include "results/folder/runtime.h"

#include <math.h>

/* Records have times in seconds and microseconds, which round. */
#define ROUNDING_NS 1000

static GArray *refuse(const char *path, double found, double expected, const char *what,
                      GError **error) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                "%s is %s: it has %.0f %s, and trials.jsonl has %.0f", name,
                found < expected ? "cut short" : "not this trial's", found, what, expected);
    return NULL;
}

/* Where a log gives sums of pauses, the record counts more than the rows, and has no median. */
PauseCounts trial_pause_counts(const Trial *trial) {
    bool itemised = !isnan(trial_number(trial, FIELD(pause_p50_ms)));
    return (PauseCounts){itemised ? trial_number(trial, FIELD(pauses)) : NAN,
                         trial_number(trial, FIELD(stalls))};
}

GArray *pauses_read_counted(const char *path, PauseCounts expected, GError **error) {
    g_autoptr(GArray) rows = pauses_read(path, error);
    if (!rows)
        return NULL;
    guint stalls = 0;
    for (guint i = 0; i < rows->len; i++)
        stalls += g_array_index(rows, Pause, i).stall != FALSE;
    if (islessgreater(rows->len - stalls, expected.pauses))
        return refuse(path, rows->len - stalls, expected.pauses, "pauses", error);
    if (islessgreater(stalls, expected.stalls))
        return refuse(path, stalls, expected.stalls, "stalls", error);
    return g_steal_pointer(&rows);
}

GArray *trial_read_pauses(const Trial *trial, GError **error) {
    g_autofree char *path = trial_file(trial, "pauses.csv");
    return pauses_read_counted(path, trial_pause_counts(trial), error);
}

/* Each thread's last batch may be short, so the count alone would miss a few lost samples. The
 * longest sample shows those, since it is in the last row. */
GArray *trial_read_latency(const Trial *trial, GError **error) {
    g_autofree char *path = trial_file(trial, "latency.csv");
    g_autoptr(GArray) buckets = latency_read(path, error);
    if (!buckets)
        return NULL;
    double samples = 0, reached_ns = 0;
    for (guint i = 0; i < buckets->len; i++) {
        samples += (double)g_array_index(buckets, LatencyBucket, i).count;
        reached_ns = (double)g_array_index(buckets, LatencyBucket, i).high_ns;
    }
    double least =
        ceil(trial_number(trial, FIELD(iterations)) / trial_number(trial, FIELD(latency_batch)));
    if (samples < least)
        return refuse(path, samples, least, "samples", error);
    double longest_ns = round(trial_number(trial, FIELD(latency_max_us)) * 1e3);
    if (reached_ns + 1 < longest_ns)
        return refuse(path, reached_ns, longest_ns, "ns as its longest sample", error);
    return g_steal_pointer(&buckets);
}

GArray *trial_read_trace(const Trial *trial, GError **error) {
    g_autofree char *path = trial_file(trial, "trace.csv");
    g_autoptr(GArray) points = trace_read(path, error);
    if (!points)
        return NULL;
    double collections = 0, last_ns = 0;
    for (guint i = 0; i < points->len; i++) {
        collections += !g_str_equal(g_array_index(points, TracePoint, i).event, "sample");
        last_ns = (double)g_array_index(points, TracePoint, i).time_ns;
    }
    const Runtime *runtime = runtime_find(trial_text(trial, FIELD(runtime)));
    if (runtime->traces_each_collection && collections < trial_number(trial, FIELD(collections)))
        return refuse(path, collections, trial_number(trial, FIELD(collections)), "collections",
                      error);
    const TracePoint *first = points->len ? &g_array_index(points, TracePoint, 0) : NULL;
    bool is_sampled = !trial_text(trial, FIELD(source)) && !trial_json(trial, FIELD(command)) &&
                      first && first->time_ns == 0 && g_str_equal(first->event, "sample") &&
                      runtime->traces_to_the_end;
    double wall_ns = round(trial_number(trial, FIELD(wall_s)) * 1e9);
    if (is_sampled && last_ns + ROUNDING_NS < wall_ns)
        return refuse(path, last_ns, wall_ns, "ns of the run", error);
    return g_steal_pointer(&points);
}
