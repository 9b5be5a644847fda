#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "results/folder/trial_events.h"

#include <math.h>

enum { TIME_SLICES = 100 };

/* A marker hides its neighbours, so each cell of a grid keeps only its longest event. */
static bool add_times(const Trial *trial, bool stalls, Series *series, GError **error) {
    if (!profile_lists_every_pause(trial, error) || !profile_log_tells(trial, FIELD(wall_s), error))
        return false;
    g_autoptr(GArray) pauses = trial_read_pauses(trial, error);
    if (!pauses)
        return false;
    series->shown = g_strdup_printf("trial %s", trial_text(trial, FIELD(id)));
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
            profile_add_point(series, 0, 0, NAN);
        }
        Point *longest = &g_array_index(series->points, Point,
                                        GPOINTER_TO_UINT(g_hash_table_lookup(cells, cell)));
        if (length_ns / PROFILE_NS_PER_S > longest->y)
            *longest = (Point){start_ns / PROFILE_NS_PER_S, length_ns / PROFILE_NS_PER_S, NAN, NAN};
    }
    /* A point without a length takes the time axis to the end of the run. */
    if (series->points->len > 0)
        profile_add_point(series, trial_number(trial, FIELD(wall_s)), NAN, NAN);
    return true;
}

static bool profile_pause_times(const Configuration *configuration, Series *series,
                                GError **error) {
    return add_times(profile_trial_to_follow(configuration), false, series, error);
}

static bool profile_stall_times(const Configuration *configuration, Series *series,
                                GError **error) {
    const Trial *trial = profile_trial_to_follow(configuration);
    return !(trial_number(trial, FIELD(stalls)) > 0) || add_times(trial, true, series, error);
}

const Plot PAUSE_TIME_PLOTS[] = {
    {.group = "timeline",
     .name = "timeline",
     .title = "Pauses over time",
     .shape = SHAPE_EVENTS,
     .max_panels = FEW_PANELS,
     .logs = true,
     .metric = FIELD(pauses),
     .profile = profile_pause_times,
     .stall_profile = profile_stall_times,
     .blank = "there was no pause",
     .x = {"Time", SCALE_LINEAR, "s"},
     .y = {"Pause", SCALE_LOG, "s"},
     .log_reading =
         "Where a log has several JVM runs, the one with the longest pause. Of pauses that overlap "
         "here, the longest is drawn.",
     .reading = "The repetition with the median wall time. Of pauses that overlap here, the "
                "longest is drawn.",
     .about =
         "When each pause began, and how long it took. Allocation stalls stand on dashed stems."},
    {0},
};
