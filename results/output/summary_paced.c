#include "results/output/summary_paced.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    Pace pace;
    const char *note;
    const char *headings[11];
    const Field *metrics[6]; /* after the one that ranks, and its interval */
} Table;

static const Table TABLES[] = {
    {PACE_FIXED,
     "At a fixed rate, latency runs from an iteration's intended start, and ranks go by its p99.",
     {">#", "<collector", ">p99 lat", ">95% CI", ">p99.9 lat", ">max lat", ">missed", ">max pause",
      ">MMU 40 ms", "<"},
     {FIELD(latency_p999_us), FIELD(latency_max_us), FIELD(deadline_miss_share),
      FIELD(pause_max_ms), FIELD(mmu_40ms)}},
    {PACE_HIGHEST,
     "The highest rate is in iterations a second; the figures after it are of a trial at that "
     "rate.",
     {">#", "<collector", ">highest rate", ">95% CI", ">p99 lat", ">max lat", ">missed",
      ">max pause", ">MMU 40 ms", "<"},
     {FIELD(latency_p99_us), FIELD(latency_max_us), FIELD(deadline_miss_share), FIELD(pause_max_ms),
      FIELD(mmu_40ms)}},
};

static void add_row(Grid *grid, Legend *legend, const Table *table, const Field *metric,
                    const Configuration *configuration, const Standing *standing) {
    grid_cell(grid, standing_rank_text(standing));
    grid_cell(grid, legend_collector(legend, configuration->gc));
    if (configuration_status(configuration) != TRIAL_OK) {
        grid_remark(grid, legend_failure(configuration));
        return;
    }
    grid_cell(grid, legend_value(legend, configuration, metric));
    grid_cell(grid, text_spread(configuration_estimate(configuration, metric)));
    for (const Field *const *other = table->metrics; *other; other++)
        grid_cell(grid, legend_value(legend, configuration, *other));
    grid_cell(grid, legend_flags(legend, configuration, NULL));
    legend_repetitions(legend, configuration);
}

static void add_contest(Grid *grid, Legend *legend, const Table *table, const Contest *contest) {
    const Field *metric = contest->metric;
    grid_group(grid, contest->title);
    legend_note(legend, "%s", table->note);
    g_autoptr(GArray) standings = contest_rank(contest, metric, NULL);
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        add_row(grid, legend, table, metric, standing->configuration, standing);
    }
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (!configuration_competes(member) || isnan(configuration_estimate(member, metric).value))
            add_row(grid, legend, table, metric, member, NULL);
    }
}

void summary_put_paced(Page *page, Legend *legend, const Summary *summary, const char *machine) {
    for (const Table *table = TABLES; table < TABLES + G_N_ELEMENTS(TABLES); table++) {
        g_autoptr(Grid) grid = grid_new(table->headings);
        for (guint i = 0; i < summary->contests->len; i++) {
            const Contest *contest = summary->contests->pdata[i];
            if (strcmp(contest->machine, machine) == 0 && !contest_is_heap_search(contest) &&
                trial_pace(contest->settings) == table->pace)
                add_contest(grid, legend, table, contest);
        }
        page_grid(page, grid);
    }
}

/* A median would hide a miss, so these are of the worst repetition. */
static void add_promise(Grid *grid, Legend *legend, const Configuration *configuration) {
    double mmu = NAN, fallbacks = 0;
    guint kept = 0;
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Trial *trial = configuration->ok->pdata[t];
        mmu = fmin(mmu, trial_number(trial, FIELD(promised_mmu)));
        fallbacks += trial_number(trial, FIELD(fallbacks));
        kept += !trial_has_flag(trial, "promise-missed");
    }
    const Trial *settings = configuration->settings;
    g_autofree char *share =
        text_quantity(trial_number(settings, FIELD(promised_utilization)), UNIT_SHARE);
    g_autofree char *window =
        text_quantity(trial_number(settings, FIELD(promised_window_ms)), UNIT_MS);
    grid_cell(grid, legend_collector(legend, configuration->gc));
    grid_cell(grid, g_strdup_printf("%s of %s", share, window));
    grid_cell(grid, g_strdup_printf("%u of %u", kept, configuration->ok->len));
    grid_cell(grid,
              isnan(mmu) ? g_strdup("n/a") : g_strdup_printf("%.1f%%", floor(mmu * 1e3) / 10));
    grid_cell(grid, text_quantity(fallbacks, UNIT_COUNT));
    grid_cell(grid, legend_value(legend, configuration, FIELD(predicted_heap_bytes)));
    grid_cell(grid, text_quantity(trial_number(settings, FIELD(heap_bytes)), UNIT_BYTES));
}

void summary_put_promises(Page *page, Legend *legend, const Summary *summary, const char *machine) {
    g_autoptr(Grid) grid =
        grid_new((const char *[]){"<collector", ">promise", ">kept in", ">worst MMU", ">fallbacks",
                                  ">predicted heap", ">heap", NULL});
    for (guint c = 0; c < summary->contests->len; c++) {
        const Contest *contest = summary->contests->pdata[c];
        gboolean titled = FALSE;
        for (guint i = 0; strcmp(contest->machine, machine) == 0 && i < contest->members->len;
             i++) {
            const Configuration *member = contest->members->pdata[i];
            if (!trial_json(member->settings, FIELD(promised_utilization)))
                continue;
            if (!titled)
                grid_group(grid, contest->title);
            titled = TRUE;
            add_promise(grid, legend, member);
            legend_note(legend, "A fallback finishes a cycle in one pause, for lack of memory. A "
                                "promise missed without one was missed by a late quantum, as "
                                "when the machine stalls: see `gcstress platform`.");
        }
    }
    page_grid(page, grid);
}
