/* latency.csv. A sample is the undivided time of `latency_batch` iterations. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 low_ns; /* both bounds are inclusive */
    gint64 high_ns;
    gint64 count;
} LatencyBucket;

/* An ascending array of LatencyBucket. */
GArray *latency_read(const char *path, GError **error);

/* The upper bound of the bucket that holds the sample of rank ceil(share × samples). NAN if there
 * are no samples. */
double latency_percentile_ns(const GArray *buckets, double share);
