#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "results/folder/trial_events.h"

#include <math.h>

static bool profile_latency(const Configuration *configuration, Series *series, GError **error) {
    g_autoptr(GArray) pooled = g_array_new(FALSE, FALSE, sizeof(LatencyBucket));
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        g_autoptr(GArray) buckets = trial_read_latency(trial, error);
        if (!buckets)
            return false;
        /* The longest sample is known exactly, and its bucket ends there. */
        double longest_ns = round(trial_number(trial, FIELD(latency_max_us)) * 1000);
        for (guint i = 0; i < buckets->len; i++) {
            LatencyBucket bucket = g_array_index(buckets, LatencyBucket, i);
            if (i + 1 == buckets->len && longest_ns >= (double)bucket.low_ns)
                bucket.high_ns = (gint64)fmin(longest_ns, (double)bucket.high_ns);
            g_array_append_val(pooled, bucket);
        }
    }
    profile_add_percentiles(series, pooled);
    profile_note_repetitions(series, configuration);
    return true;
}

const Plot LATENCY_PLOTS[] = {
    {.group = "latency",
     .name = "latency",
     .title = "Latency by percentile",
     PLOT_OF_PROFILES,
     .metric = FIELD(latency_max_us),
     .profile = profile_latency,
     .blank = "there was no sample",
     .in_batches = true,
     .x = {.label = "Percentile", .scale = SCALE_PERCENTILE},
     .y = {"Latency", SCALE_LOG, "s"},
     .reading = "All repetitions pooled; a curve ends at its longest sample.",
     .about = "Time as the mutator sees it: the one latency measure that is fair to malloc and "
              "collectors alike. Short iterations are timed in batches, and a sample is the time "
              "of a whole batch. The far tail also holds the machine's own scheduling noise."},
    {0},
};
