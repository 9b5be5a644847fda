#include "plots/charts/chart.h"

const Plot RSS_PLOTS[] = {
    {.group = "rss",
     .name = "rss",
     .title = "Peak resident memory",
     PLOT_OF_BARS,
     .metric = FIELD(peak_rss_bytes),
     .y = {.label = "Peak RSS (MiB, less is better)"},
     .about = "The most memory that the process held. A fixed heap that is touched in advance "
              "counts in full, however little of it the collector needed."},
    {0},
};
