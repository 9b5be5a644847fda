#include "plots/catalog/catalog.h"

#include "results/base/text.h"

/* Each array is in a file of this folder, and ends with a plot that has no name. */
extern const Plot OVERVIEW_PLOTS[], MACHINE_OVERVIEW_PLOTS[], MEMORY_LATENCY_PLOTS[],
    ENERGY_PLOTS[], COMMAND_PLOTS[], MINHEAP_PLOTS[], SPACE_BOUND_PLOTS[], RATE_PLOTS[],
    THROUGHPUT_PLOTS[], RSS_PLOTS[], LATENCY_PLOTS[], PAUSE_PLOTS[], PAUSE_TIME_PLOTS[],
    MMU_PLOTS[], HEAP_PLOTS[], SCALING_PLOTS[], GCR_PLOTS[], FRONTIER_PLOTS[], TIME_SPACE_PLOTS[],
    LBO_PLOTS[], SURVIVAL_PLOTS[], GENERATION_PLOTS[], HABIT_PLOTS[], COUNTER_PLOTS[],
    PAPER_PLOTS[], COMPARISON_PLOTS[], COMPARED_PAUSE_PLOTS[], COMPARED_COUNTER_PLOTS[];

/* These are in the order of the page. */
static const Plot *const OF_A_REPORT[] = {
    OVERVIEW_PLOTS,   MINHEAP_PLOTS, SPACE_BOUND_PLOTS,    RATE_PLOTS,       COMMAND_PLOTS,
    THROUGHPUT_PLOTS, RSS_PLOTS,     LATENCY_PLOTS,        PAUSE_PLOTS,      PAUSE_TIME_PLOTS,
    MMU_PLOTS,        HEAP_PLOTS,    SCALING_PLOTS,        GCR_PLOTS,        FRONTIER_PLOTS,
    TIME_SPACE_PLOTS, LBO_PLOTS,     SURVIVAL_PLOTS,       GENERATION_PLOTS, HABIT_PLOTS,
    COUNTER_PLOTS,    ENERGY_PLOTS,  MEMORY_LATENCY_PLOTS, PAPER_PLOTS,      NULL};
static const Plot *const OF_A_COMPARISON[] = {
    MACHINE_OVERVIEW_PLOTS, MEMORY_LATENCY_PLOTS,   COMPARISON_PLOTS, COMPARED_PAUSE_PLOTS,
    SCALING_PLOTS,          COMPARED_COUNTER_PLOTS, ENERGY_PLOTS,     NULL};

const Plot *const *plot_catalog(bool comparison) {
    return comparison ? OF_A_COMPARISON : OF_A_REPORT;
}

const char **plot_groups(bool comparison) {
    GPtrArray *groups = g_ptr_array_new();
    for (const Plot *const *plots = plot_catalog(comparison); *plots; plots++)
        for (const Plot *plot = *plots; plot->name; plot++)
            text_add_once(groups, plot->group);
    g_ptr_array_add(groups, NULL);
    return (const char **)g_ptr_array_free(groups, FALSE);
}
