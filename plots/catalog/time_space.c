/* These plots show time against memory, and the lower-bound overhead against the heap limit. */
#include "plots/charts/chart.h"

#define OVER_HEAPS                                                                                 \
    .shape = SHAPE_CURVES, .along = FIELD(heap_spec), .max_panels = FEW_PANELS,                    \
    .needs = "It needs one piece of work at two or more heap sizes, such as --heap 2x,3x,6x."

const Plot TIME_SPACE_PLOTS[] = {
    {.group = "time-space",
     .name = "time-space",
     .title = "Time against space",
     OVER_HEAPS,
     .metric = FIELD(wall_s),
     .x_metric = FIELD(peak_rss_bytes),
     .x = {.label = "Peak RSS (MiB)", .scale = SCALE_LOG},
     .y = {"Wall time", SCALE_LOG, "s"},
     .reading = "Medians. A point for each heap size that works.",
     .about = "Nearer the lower left corner is better. A collector with no heap limit is a single "
              "point."},
    {0},
};

#define LBO(cost, words)                                                                           \
    .group = "lbo", .name = "lbo-" #cost, .title = "Lower-bound overhead: " words, OVER_HEAPS,     \
    .metric = FIELD(lbo_##cost), .x = {.label = "Heap limit (MiB)", .scale = SCALE_LOG},           \
    .y = {.label = "LBO of " words, .scale = SCALE_LOG},                                           \
    .reading = "Medians. Level lines have no heap limit."

const Plot LBO_PLOTS[] = {
    {LBO(wall, "wall time"), .about =
                                 "Total cost over the least cost outside pauses that any "
                                 "collector of the same runtime had for the same "
                                 "work. The true overhead of managing memory is at least this."},
    {LBO(cpu, "CPU time")},
    {LBO(cycles, "cycles")},
    {0},
};
