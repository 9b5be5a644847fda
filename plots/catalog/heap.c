#include "plots/charts/chart.h"
#include "plots/charts/profile.h"

#include <math.h>

enum { HEAP_SLICES = 80, LOG_SLICES = 200, MAX_TEETH = 6, TEETH_IN_SLICE = 3 };

/* Chooses how many time slices to draw. A tooth of the sawtooth is a fall by a third of the range.
 * Many teeth would hide other curves, so then each slice merges several into a band. */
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

static bool profile_heap(const Configuration *configuration, Series *series, GError **error) {
    if (!profile_trial_heap(profile_trial_to_follow(configuration), series, error))
        return false;
    profile_envelope(series->points,
                     subject_is_log(configuration) ? LOG_SLICES : heap_slices(series->points));
    profile_place_markers(series);
    /* A point without a size takes the time axis to the end of a log. */
    if (series->points->len > 0 && subject_is_log(configuration))
        profile_add_point(
            series, trial_number(profile_trial_to_follow(configuration), FIELD(wall_s)), NAN, NAN);
    return true;
}

const Plot HEAP_PLOTS[] = {
    {.group = "heap",
     .name = "heap",
     .title = "Memory over time",
     PLOT_OF_PROFILES,
     .logs = true,
     .metric = FIELD(wall_s),
     .profile = profile_heap,
     .blank = "no heap size was recorded",
     .x = {"Time", SCALE_LINEAR, "s"},
     .y = {.label = "Memory (MiB)"},
     .log_reading = "Highs as a line, lows dotted. Where a log has several JVM runs, the one with "
                    "the longest pause.",
     .reading = "The repetition with the median wall time: highs as a line, lows dotted.",
     .about = "Heap in use before and after each collection; for malloc, which has no such "
              "figure, resident memory."},
    {0},
};
