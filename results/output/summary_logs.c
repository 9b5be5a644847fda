#include "results/output/summary_logs.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

static const char *const HEADINGS[] = {"<collector", ">covers",    ">pauses", ">total",
                                       ">paused",    ">median",    ">p99",    ">max",
                                       ">stalls",    ">collected", "<",       NULL};
static const Field *const BEFORE_SHARE[] = {FIELD(wall_s), FIELD(pauses), FIELD(pause_total_ms),
                                            NULL};
static const Field *const AFTER_SHARE[] = {FIELD(pause_p50_ms),    FIELD(pause_p99_ms),
                                           FIELD(pause_max_ms),    FIELD(stall_total_ms),
                                           FIELD(collected_bytes), NULL};

static void add_values(Grid *grid, Legend *legend, const Configuration *run,
                       const Field *const *metrics) {
    for (; *metrics; metrics++)
        grid_cell(grid, legend_value(legend, run, *metrics));
}

static void add_run(Grid *grid, Legend *legend, const Configuration *configuration, Trial *trial) {
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    g_ptr_array_add(only, trial);
    Configuration run = *configuration;
    run.trials = run.ok = only;
    run.settings = trial;

    g_autofree char *collector = legend_collector(legend, run.gc);
    grid_cell(grid, g_strjoin(" at ", collector, run.heap_spec, NULL));
    if (trial_status(trial) != TRIAL_OK) {
        grid_remark(grid, g_strjoin(": ", STATUS_NAMES[trial_status(trial)],
                                    trial_text(trial, FIELD(reason)), NULL));
        return;
    }
    add_values(grid, legend, &run, BEFORE_SHARE);
    double share = trial_paused_share(trial);
    grid_cell(grid, isnan(share) ? g_strdup("n/a") : g_strdup_printf("%.2f%%", share * 100));
    add_values(grid, legend, &run, AFTER_SHARE);
    grid_cell(grid, legend_flags(legend, &run, NULL));
}

void summary_put_logs(Page *page, Legend *legend, const Summary *summary, const char *machine) {
    g_autoptr(Grid) grid = grid_new(HEADINGS);
    const char *shown = NULL;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        const char *source = trial_text(configuration->settings, FIELD(source));
        if (!source || strcmp(configuration->machine, machine) != 0)
            continue;
        if (g_strcmp0(source, shown) != 0)
            grid_group(grid, shown = source);
        for (guint t = 0; t < configuration->trials->len; t++)
            add_run(grid, legend, configuration, configuration->trials->pdata[t]);
    }
    page_grid(page, grid);
}
