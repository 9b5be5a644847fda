/* These plots are for trials whose iterations arrive on a schedule (--rate). */
#include "plots/charts/chart.h"

static bool is_rate_search(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return trial_pace(subject->configuration->settings) == PACE_HIGHEST;
}

static bool has_fixed_rate(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return trial_pace(subject->configuration->settings) == PACE_FIXED;
}

static bool has_deadline(const Chart *chart, const Subject *subject) {
    return has_fixed_rate(chart, subject) &&
           trial_json(subject->configuration->settings, FIELD(deadline_ms));
}

const Plot RATE_PLOTS[] = {
    {.group = "rate",
     .name = "max-rate",
     .title = "Highest rate that meets the deadline",
     PLOT_OF_BARS,
     .metric = FIELD(max_rate),
     .admits = is_rate_search,
     .y = {.label = "Iterations per second (more is better)"},
     .about = "Each repetition is a search of its own, by bisection to 2%.",
     .needs = "It needs --deadline, with --rate max."},
    {.group = "rate",
     .name = "deadlines",
     .title = "Deadlines missed",
     PLOT_OF_BARS,
     .metric = FIELD(deadline_misses),
     .admits = has_deadline,
     .y = {.label = "Iterations that ended late (less is better)"},
     .about = "An iteration is timed from its intended start, so one pause makes many late.",
     .needs = "It needs --deadline and --rate."},
    {.group = "rate",
     .name = "latency-rate",
     .title = "Latency against rate",
     .shape = SHAPE_CURVES,
     .max_panels = FEW_PANELS,
     .metric = FIELD(latency_p99_us),
     .along = FIELD(rate),
     .admits = has_fixed_rate,
     .x = {.label = "Iterations per second"},
     .y = {"p99 latency", SCALE_LOG, "s"},
     .reading = "Medians.",
     .about = "From each iteration's intended start. Past the rate that a collector can sustain, "
              "latency grows with the length of the run.",
     .needs = "It needs one piece of work at two or more rates, such as --rate 20k,50k,100k."},
    {0},
};
