/* The summary for people: each machine's contests, the notes, and last the overall rankings. */
#include "results/legend.h"
#include "results/output.h"
#include "results/text.h"

#include <math.h>
#include <string.h>

static const char *const HEADINGS[] = {">#",       "<collector", ">wall", ">95% CI",
                                       ">ratio",   ">LBO",       ">RSS",  ">max pause",
                                       ">p99 lat", ">GCR",       "<",     NULL};
static const char *const AFTER_RATIO[] = {"lbo_wall", "peak_rss_bytes", "pause_max_ms",
                                          "latency_p99_us", "gcr"};

typedef struct {
    const Summary *summary;
    const char *machine;
    Page *page;
    Legend *legend;
} View;

static char *rank_text(const Standing *standing) {
    if (!standing || !standing->rank)
        return g_strdup("-");
    return standing->tied ? g_strdup_printf("%u-%u", standing->rank, standing->last_rank)
                          : g_strdup_printf("%u", standing->rank);
}

static char *spread_text(Estimate estimate) {
    if (isnan(estimate.low) || estimate.value == 0)
        return g_strdup("n/a");
    double below = 100 * (1 - estimate.low / estimate.value);
    double above = 100 * (estimate.high / estimate.value - 1);
    /* Rounded outwards, so that the interval shown is never too narrow. */
    return g_strdup_printf("-%.0f/+%.0f%%", ceil(below), ceil(above));
}

/* `standing` is NULL for a configuration that is not ranked. */
static void add_row(const View *view, Grid *grid, const Configuration *configuration,
                    const Standing *standing) {
    grid_cell(grid, rank_text(standing));
    grid_cell(grid, legend_collector(view->legend, configuration->gc));
    if (configuration_status(configuration) != TRIAL_OK) {
        grid_remark(grid, legend_failure(configuration));
        return;
    }
    grid_cell(grid, legend_value(view->legend, configuration, "wall_s"));
    grid_cell(grid, spread_text(configuration_estimate(configuration, "wall_s")));
    grid_cell(grid, text_ratio((Estimate){standing ? standing->ratio.value : NAN, NAN, NAN}));
    for (size_t i = 0; i < G_N_ELEMENTS(AFTER_RATIO); i++)
        grid_cell(grid, legend_value(view->legend, configuration, AFTER_RATIO[i]));
    grid_cell(grid, legend_flags(view->legend, configuration, NULL));
    legend_repetitions(view->legend, configuration);
}

static char *contest_title(const View *view, const Contest *contest) {
    GString *title = g_string_new(contest->title);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        const Configuration *baseline = member->lbo[COST_WALL].baseline;
        if (!baseline || !g_hash_table_add(named, (gpointer)baseline))
            continue;
        g_autofree char *name = legend_collector(view->legend, baseline->gc);
        g_string_append_printf(title, "%s%s",
                               g_hash_table_size(named) == 1 ? "; LBO baseline " : " and ", name);
        if (baseline->heap_spec && g_strcmp0(baseline->heap_spec, contest->heap_spec) != 0)
            g_string_append_printf(title, " at %s", baseline->heap_spec);
    }
    return g_string_free(title, FALSE);
}

static void add_contest(const View *view, Grid *grid, const Contest *contest) {
    g_autofree char *title = contest_title(view, contest);
    grid_group(grid, title);
    g_autoptr(GArray) standings = contest_rank(contest, "wall_s", view->summary->baseline);
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        add_row(view, grid, standing->configuration, standing);
    }
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (configuration_is_skipped(member)) {
            g_autofree char *failure = legend_failure(member);
            legend_note(view->legend, "%s was %s", member->gc, failure);
        } else if (!configuration_competes(member) ||
                   isnan(configuration_estimate(member, "wall_s").value)) {
            add_row(view, grid, member, NULL);
        }
    }
}

static gboolean has_minimum_heap(const Configuration *configuration) {
    return !isnan(configuration_estimate(configuration, "min_heap_bytes").value);
}

/* Times in a heap that barely suffices would mislead, so such a contest shows only its heaps. */
static gboolean is_heap_search(const Contest *contest) {
    for (guint i = 0; i < contest->members->len; i++)
        if (has_minimum_heap(contest->members->pdata[i]))
            return TRUE;
    return FALSE;
}

static void add_heap_search(const View *view, Grid *grid, const Contest *contest) {
    g_autofree char *title = summary_work_title(view->summary, contest->settings);
    grid_group(grid, title);
    g_autoptr(GArray) standings = contest_rank(contest, "min_heap_bytes", view->summary->baseline);
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        grid_cell(grid, legend_collector(view->legend, standing->gc));
        grid_cell(grid, text_quantity(standing->estimate.value, UNIT_BYTES));
        grid_cell(grid, text_ratio((Estimate){standing->ratio.value, NAN, NAN}));
        grid_cell(grid, legend_value(view->legend, standing->configuration, "peak_rss_bytes"));
    }
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (configuration_competes(member) && has_minimum_heap(member))
            continue;
        grid_cell(grid, legend_collector(view->legend, member->gc));
        grid_remark(grid, configuration_competes(member) ? g_strdup("n/a: it has no heap limit")
                                                         : legend_failure(member));
    }
}

static void add_instrumented(const View *view, Grid *grid, const Configuration *configuration) {
    g_autofree char *work = summary_work_title(view->summary, configuration->settings);
    g_autoptr(GString) title = g_string_new(work);
    if (configuration->heap_spec)
        g_string_append_printf(title, ", heap %s", configuration->heap_spec);
    if (trial_is(configuration->settings, "verify"))
        g_string_append(title, ", --verify");
    g_autofree char *stress =
        text_setting(trial_json(configuration->settings, "stress"), UNIT_BYTES);
    if (trial_number(configuration->settings, "stress") > 0)
        g_string_append_printf(title, ", --stress %s", stress);
    g_string_append(title, "; not ranked");
    grid_group(grid, title->str);
    add_row(view, grid, configuration, NULL);
}

static void put_heading(const View *view) {
    guint statuses[STATUS_COUNT] = {0}, trials = 0;
    for (guint i = 0; i < view->summary->configurations->len; i++) {
        const Configuration *configuration = view->summary->configurations->pdata[i];
        if (strcmp(configuration->machine, view->machine) != 0)
            continue;
        trials += configuration->trials->len;
        for (Status status = 0; status < STATUS_COUNT; status++)
            statuses[status] += configuration->statuses[status];
    }
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (statuses[status])
            g_string_append_printf(counts, ", %u %s", statuses[status], STATUS_NAMES[status]);
    page_heading(view->page, "%s: %u trial%s%s", view->machine, trials, trials == 1 ? "" : "s",
                 counts->str);
}

/* Returns whether any contest was about time. */
static gboolean put_machine(const View *view) {
    const Summary *summary = view->summary;
    g_autoptr(Grid) times = grid_new(HEADINGS);
    g_autoptr(Grid) heaps =
        grid_new((const char *[]){"<collector", ">minimum heap", ">ratio", ">RSS", NULL});
    gboolean timed = FALSE;
    for (guint i = 0; i < summary->contests->len; i++) {
        const Contest *contest = summary->contests->pdata[i];
        if (strcmp(contest->machine, view->machine) != 0)
            continue;
        if (is_heap_search(contest)) {
            add_heap_search(view, heaps, contest);
            continue;
        }
        legend_note(view->legend,
                    "Values are medians; ratio is wall time over %s%s. Ranks go by wall time. A "
                    "range, such as 1-2, is a tie: the noise allows any of those places.",
                    summary->baseline ? "that of " : "the best",
                    summary->baseline ? summary->baseline : "");
        add_contest(view, times, contest);
        timed = TRUE;
    }
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented && strcmp(configuration->machine, view->machine) == 0)
            add_instrumented(view, times, configuration);
    }
    put_heading(view);
    page_grid(view->page, times);
    page_grid(view->page, heaps);
    return timed;
}

static void put_overall(const View *view, const char *metric) {
    g_autoptr(Overall) overall = summary_overall(view->summary, view->machine, metric);
    guint all = overall->contests + overall->left_out;
    if (all < 2)
        return;
    if (overall->contests == 0) {
        page_paragraph(view->page,
                       "No overall ranking on %s: no work was finished by every collector.",
                       view->machine);
        return;
    }
    g_autofree char *scope =
        overall->left_out ? g_strdup_printf("the %u of %u groups that every collector finished",
                                            overall->contests, all)
                          : g_strdup_printf("all %u groups", all);
    page_heading(view->page, "Overall on %s: %s, geometric mean over %s", view->machine,
                 metric_find(metric)->title, scope);
    g_autoptr(Grid) grid = grid_new((const char *[]){">#", "<collector", "<ratio [95% CI]", NULL});
    for (guint i = 0; i < overall->standings->len; i++) {
        const Standing *standing = &g_array_index(overall->standings, Standing, i);
        gboolean exact = standing->ratio.low == standing->ratio.high;
        grid_cell(grid, rank_text(standing));
        grid_cell(grid, g_strdup(standing->gc));
        grid_cell(grid, text_ratio(exact ? (Estimate){standing->ratio.value, NAN, NAN}
                                         : standing->ratio));
    }
    page_grid(view->page, grid);
}

char *summary_page(const Summary *summary, gboolean markdown) {
    Page page = {g_string_new(NULL), markdown};
    g_autoptr(Legend) legend = legend_new();
    g_autofree gboolean *timed = g_new(gboolean, summary->machines->len);
    for (guint i = 0; i < summary->machines->len; i++)
        timed[i] = put_machine(&(View){summary, summary->machines->pdata[i], &page, legend});
    page_legend(&page, legend);
    for (guint i = 0; i < summary->machines->len; i++)
        put_overall(&(View){summary, summary->machines->pdata[i], &page, legend},
                    timed[i] ? "wall_s" : "min_heap_bytes");
    return g_string_free(page.text, FALSE);
}
