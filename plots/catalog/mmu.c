#include "results/events/mmu.h"
#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "results/folder/trial_events.h"

#include <math.h>

static const double SHORTEST_WINDOW_NS = 1e4;
/* A run that is shorter than this has no MMU in its record. */
static const double SHORTEST_MMU_RUN_S = 0.01;

static double run_ns(const Trial *trial) {
    return fmax(trial_number(trial, FIELD(wall_s)) * PROFILE_NS_PER_S, 0);
}

/* Windows go up to the shortest repetition, so that every point covers all of them. A log has its
 * own panel and may pause for seconds, so its windows go up to its longest run, and start a decade
 * below that of its longest pause. */
static GArray *mmu_windows(const Configuration *configuration) {
    bool log = subject_is_log(configuration);
    double first_ns = SHORTEST_WINDOW_NS, last_ns = NAN;
    for (guint t = 0; t < configuration->ok->len; t++)
        last_ns = (log ? fmax : fmin)(last_ns, run_ns(configuration->ok->pdata[t]));
    last_ns = fmin(last_ns, (double)G_MAXINT64 / 2);
    if (log) {
        double longest_ns =
            trial_number(profile_trial_to_follow(configuration), FIELD(pause_max_ms)) * 1e6;
        first_ns = fmax(first_ns, pow(10, floor(log10(longest_ns)) - 1));
    }
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Utilization));
    for (guint i = 0;; i++) {
        double window_ns = round(first_ns * pow(10, i / POINTS_PER_DECADE));
        if (window_ns > last_ns)
            return windows;
        Utilization window = {.window_ns = (gint64)window_ns};
        g_array_append_val(windows, window);
    }
}

static bool profile_mmu(const Configuration *configuration, Series *series, GError **error) {
    g_autoptr(GArray) windows = mmu_windows(configuration);
    Utilization *curve = &g_array_index(windows, Utilization, 0);
    for (guint i = 0; i < windows->len; i++)
        profile_add_point(series, (double)curve[i].window_ns / PROFILE_NS_PER_S, NAN, NAN);
    for (guint t = 0; t < configuration->ok->len && windows->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        if (trial_number(trial, FIELD(wall_s)) >= SHORTEST_MMU_RUN_S &&
            !profile_log_tells(trial, FIELD(mmu_10ms), error))
            return false;
        g_autoptr(GArray) pauses = trial_read_pauses(trial, error);
        if (!pauses)
            return false;
        /* Every log's curve is an upper bound, and dashes would only hide it among the dots. */
        if (trial_is(trial, FIELD(mmu_upper_bound)) && !series->variant &&
            !trial_json(trial, FIELD(log))) {
            series->variant = g_strdup("upper bound");
            series->variant_order = 1;
        }
        mmu_curve(pauses, (gint64)round(run_ns(trial)), curve, windows->len);
        for (guint i = 0; i < windows->len; i++) {
            Point *worst = &g_array_index(series->points, Point, i);
            worst->y = fmin(worst->y, curve[i].mmu);
            worst->low = fmin(worst->low, curve[i].bmu);
        }
    }
    profile_place_markers(series);
    profile_note_repetitions(series, configuration);
    return true;
}

const Plot MMU_PLOTS[] = {
    {.group = "mmu",
     .name = "mmu",
     .title = "Minimum mutator utilisation",
     PLOT_OF_PROFILES,
     .logs = true,
     .metric = FIELD(pause_total_ms),
     .profile = profile_mmu,
     .x = {"Window length", SCALE_LOG, "s"},
     .y = {.label = "Mutator utilisation", .scale = SCALE_SHARE},
     .blank = "the run's length is unknown, or below the shortest window",
     .log_reading =
         "The worst of a log's runs at each window. Solid: MMU, as an upper bound. Dotted: BMU.",
     .reading = "The worst repetition at each window. Lines: MMU. Dotted: BMU.",
     .about = "MMU is the least share of any window that pauses and stalls leave to the worst "
              "thread; BMU is the least over that window and all longer ones. Collector work "
              "outside pauses, such as lazy sweeping, is not subtracted: for a concurrent "
              "collector that shares the mutators' CPUs, the curve is an upper bound."},
    {0},
};
