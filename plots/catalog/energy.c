#include "plots/charts/chart.h"

#define WHOLE_PACKAGES                                                                             \
    .group = "energy", .shape = SHAPE_BARS, .max_panels = MANY_PANELS,                             \
    .reading =                                                                                     \
        "Of the whole packages and their DRAM, idle cores included. Bars and numbers: medians."

const Plot ENERGY_PLOTS[] = {
    {WHOLE_PACKAGES, .name = "energy", .title = "Energy", .metric = FIELD(energy_j),
     .y = {.label = "Energy (J, less is better)"},
     .about = "RAPL counts all that a package does, so a faster collector also saves the idle "
              "cores' draw."},
    {WHOLE_PACKAGES, .name = "work-per-joule", .title = "Work per joule",
     .metric = FIELD(iterations_per_j), .y = {.label = "Iterations per joule (more is better)"}},
    {0},
};
