#include "plots/charts/chart.h"

const Plot MINHEAP_PLOTS[] = {
    {.group = "minheap",
     .name = "minheap",
     .title = "Minimum heap",
     .shape = SHAPE_BARS,
     .max_panels = MANY_PANELS,
     .metric = FIELD(min_heap_bytes),
     .y = {.label = "Smallest heap that works (MiB)"},
     .reading = "Found by bisection, to 2%.",
     .about = "The smallest heap in which the work finishes."},
    {0},
};
