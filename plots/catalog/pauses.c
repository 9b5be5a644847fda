#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "results/folder/trial_events.h"

static bool add_lengths(const Configuration *configuration, bool stalls, Series *series,
                        GError **error) {
    g_autoptr(GArray) pooled = g_array_new(FALSE, FALSE, sizeof(LatencyBucket));
    for (guint t = 0; t < configuration->ok->len; t++) {
        if (stalls && !(trial_number(configuration->ok->pdata[t], FIELD(stalls)) > 0))
            continue;
        if (!profile_lists_every_pause(configuration->ok->pdata[t], error))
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
    profile_add_percentiles(series, pooled);
    profile_note_repetitions(series, configuration);
    return true;
}

static bool profile_pauses(const Configuration *configuration, Series *series, GError **error) {
    return add_lengths(configuration, false, series, error);
}

static bool profile_stalls(const Configuration *configuration, Series *series, GError **error) {
    return add_lengths(configuration, true, series, error);
}

#define BY_PERCENTILE                                                                              \
    .group = "pauses", PLOT_OF_PROFILES, .logs = true,                                             \
    .x = {.label = "Percentile", .scale = SCALE_PERCENTILE}
#define PAUSES                                                                                     \
    BY_PERCENTILE, .name = "pauses", .title = "Pauses by percentile", .metric = FIELD(pauses),     \
                   .profile = profile_pauses, .blank = "there was no pause",                       \
                   .y = {"Pause", SCALE_LOG, "s"}

const Plot PAUSE_PLOTS[] = {
    {PAUSES, .stall_profile = profile_stalls,
     .reading = "All repetitions pooled; a curve ends at its longest pause.",
     .log_reading = "All the JVM runs in a log, pooled.",
     .about = "A curve that reaches further right has more pauses. Allocation stalls, in which one "
              "thread waits for memory, have a dashed curve of their own."},
    {0},
};

/* In a comparison, dashes tell folders apart, so stalls get a figure of their own. */
const Plot COMPARED_PAUSE_PLOTS[] = {
    {PAUSES, .reading = "All repetitions pooled."},
    {BY_PERCENTILE, .name = "stalls", .title = "Allocation stalls by percentile",
     .metric = FIELD(stalls), .profile = profile_stalls, .blank = "there was no stall",
     .y = {"Stall", SCALE_LOG, "s"}, .reading = "All repetitions pooled."},
    {0},
};
