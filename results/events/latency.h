/* This reads latency.csv, in which a sample is the total time of `latency_batch` iterations. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 low_ns; /* both bounds are inclusive */
    gint64 high_ns;
    gint64 count;
} LatencyBucket;

/* Returns an ascending array of LatencyBucket. */
GArray *latency_read(const char *path, GError **error);

/* Returns the upper bound of the bucket that holds the sample of rank ceil(share × samples), or NAN
 * if there are no samples. */
double latency_percentile_ns(const GArray *buckets, double share);
