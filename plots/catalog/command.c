/* A user's command has no iterations, so these plots show its times as they are. */
#include "plots/charts/chart.h"

const Plot COMMAND_PLOTS[] = {
    {.group = "time",
     .name = "wall-time",
     .title = "Wall time",
     PLOT_OF_BARS,
     .commands = true,
     .metric = FIELD(wall_s),
     .y = {.label = "Wall time (less is better)", .unit = "s"},
     .about = "From the command's start to its end. For a server, the time that its load took."},
    {.group = "time",
     .name = "cpu-time",
     .title = "CPU time",
     PLOT_OF_BARS,
     .commands = true,
     .metric = FIELD(cpu_s),
     .y = {.label = "CPU time (less is better)", .unit = "s"},
     .about = "Of all the command's processes and threads, and not of a load."},
    {0},
};
