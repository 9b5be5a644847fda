#include "results/events/latency.h"

#include "results/base/stats.h"
#include "results/events/csv_rows.h"

#include <math.h>

static const Column COLUMNS[] = {
    {"low_ns", CELL_INTEGER, offsetof(LatencyBucket, low_ns), TRUE},
    {"high_ns", CELL_INTEGER, offsetof(LatencyBucket, high_ns), TRUE},
    {"count", CELL_INTEGER, offsetof(LatencyBucket, count), TRUE},
};

static const char *check_bucket(gpointer row) {
    const LatencyBucket *bucket = row;
    return bucket->high_ns < bucket->low_ns ? "high_ns is below low_ns" : NULL;
}

static int by_bound(gconstpointer a, gconstpointer b) {
    const LatencyBucket *first = a, *second = b;
    return (first->low_ns > second->low_ns) - (first->low_ns < second->low_ns);
}

GArray *latency_read(const char *path, GError **error) {
    static const RowFormat FORMAT = {COLUMNS, G_N_ELEMENTS(COLUMNS), sizeof(LatencyBucket),
                                     check_bucket, by_bound};
    return csv_rows_read(path, &FORMAT, error);
}

double latency_percentile_ns(const GArray *buckets, double share) {
    double samples = 0;
    for (guint i = 0; i < buckets->len; i++)
        samples += (double)g_array_index(buckets, LatencyBucket, i).count;
    double remaining = stats_rank(samples, share);
    for (guint i = 0; i < buckets->len; i++) {
        const LatencyBucket *bucket = &g_array_index(buckets, LatencyBucket, i);
        remaining -= (double)bucket->count;
        if (remaining <= 0)
            return (double)bucket->high_ns;
    }
    return NAN;
}
