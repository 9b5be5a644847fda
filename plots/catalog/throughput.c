#include "plots/catalog/throughput.h"

bool throughput_admits(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return trial_pace(subject->configuration->settings) == PACE_FULL &&
           !subject_is_command(subject->configuration);
}

Estimate throughput_value(const Chart *chart, const Subject *subject) {
    Estimate wall_s = chart_median(chart, subject);
    return estimate_scaled((Estimate){1 / wall_s.value, 1 / wall_s.high, 1 / wall_s.low},
                           configuration_estimate(subject->configuration, FIELD(iterations)).value);
}

const Plot THROUGHPUT_PLOTS[] = {
    {.group = "throughput",
     .name = "throughput",
     .title = "Throughput",
     PLOT_OF_BARS,
     OF_THROUGHPUT,
     .y = {.label = "Iterations per second (more is better)"},
     .about = "The same checksummed work under each collector, with all its costs included."},
    {0},
};

const Plot SCALING_PLOTS[] = {
    {.group = "scaling",
     .name = "scaling",
     .title = "Thread scaling",
     .shape = SHAPE_CURVES,
     .max_panels = MANY_PANELS,
     OF_THROUGHPUT,
     .along = FIELD(threads),
     .x = {.label = "Threads", .scale = SCALE_COUNT},
     .y = {.label = "Iterations per second"},
     .reading = "Medians.",
     .about = "Strong scaling divides the same work among more threads; weak scaling gives each "
              "thread the same work. Perfect scaling is a straight line through the origin.",
     .needs = "It needs one piece of work at two or more thread counts, such as --threads 1,2,4."},
    {0},
};
