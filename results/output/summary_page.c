/* The summary for people: each machine's contests, the notes, and last the overall rankings. */
#include "results/base/text.h"
#include "results/folder/title.h"
#include "results/output/decision_text.h"
#include "results/output/legend.h"
#include "results/output/output.h"
#include "results/output/score_text.h"
#include "results/output/summary_logs.h"
#include "results/output/summary_paced.h"

#include <math.h>
#include <string.h>

static const char *const HEADINGS[] = {">#",       "<collector", ">wall", "<ratio [95% CI]",
                                       "<verdict", ">LBO",       ">RSS",  ">max pause",
                                       ">p99 lat", ">GCR",       "<",     NULL};
static const Field *const AFTER_RATIO[] = {FIELD(lbo_wall),     FIELD(peak_rss_bytes),
                                           FIELD(pause_max_ms), FIELD(latency_p99_us),
                                           FIELD(gcr),          NULL};
/* The columns of users' commands. A server's table has the last one too. */
#define COMMAND_HEADINGS                                                                           \
    ">#", "<collector", ">wall", "<ratio [95% CI]", "<verdict", ">CPU", ">RSS", ">max pause"
#define COMMAND_COLUMNS FIELD(cpu_s), FIELD(peak_rss_bytes), FIELD(pause_max_ms)
static const Field *const OF_A_COMMAND[] = {COMMAND_COLUMNS, NULL};
static const Field *const OF_A_SERVER[] = {COMMAND_COLUMNS, FIELD(rest_rss_bytes), NULL};

/* A digest stands in for a table of more configurations than this, which would fill a screen. */
#define MOST_ROWS_IN_FULL 30
#define DIGEST_COLUMNS 5

typedef struct {
    const Summary *summary;
    const char *machine;
    Page *page;
    Legend *legend;
} View;

/* The row that the others are divided by shows the interval of its own value instead. */
static char *ratio_cell(const Configuration *configuration, const Standing *standing,
                        const Field *metric) {
    if (standing && !standing->is_reference)
        return text_ratio(standing->ratio);
    Estimate own = configuration_estimate(configuration, metric);
    g_autofree char *spread = text_spread(own);
    const char *ratio = standing ? "1.00" : "n/a";
    return isnan(own.low) ? g_strdup(ratio) : g_strdup_printf("%s (%s)", ratio, spread);
}

/* `standing` is NULL for a configuration that is not ranked. */
static void add_row(const View *view, Grid *grid, const Configuration *configuration,
                    const Standing *standing) {
    const Field *metric = view->summary->metric ?: FIELD(wall_s);
    grid_cell(grid, standing_rank_text(standing));
    grid_cell(grid, legend_collector(view->legend, configuration->gc));
    if (configuration_status(configuration) != TRIAL_OK) {
        grid_remark(grid, legend_failure(configuration));
        return;
    }
    grid_cell(grid, legend_value(view->legend, configuration, metric));
    grid_cell(grid, ratio_cell(configuration, standing, metric));
    grid_cell(grid,
              legend_judgement(view->legend, standing ? standing->judgement : (Judgement){0}));
    const Field *const *column = trial_text(configuration->settings, FIELD(load)) ? OF_A_SERVER
                                 : trial_json(configuration->settings, FIELD(command))
                                     ? OF_A_COMMAND
                                     : AFTER_RATIO;
    for (; !view->summary->metric && *column; column++)
        grid_cell(grid, legend_value(view->legend, configuration, *column));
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
    const Summary *summary = view->summary;
    g_autofree char *title = summary->metric || trial_json(contest->settings, FIELD(command))
                                 ? NULL
                                 : contest_title(view, contest);
    grid_group(grid, title ?: contest->title);
    g_autofree char *baseline =
        summary->baseline ? legend_collector(view->legend, summary->baseline) : NULL;
    legend_note(view->legend,
                "Values are medians. A ratio is of %s, over that of %s in the same round; the row "
                "of 1.00 has the interval of its own value. A rank such as 1-2 is a tie: the noise "
                "allows any of those places.",
                metric_title(contest->metric), baseline ?: "the best");
    g_autoptr(GArray) standings = contest_rank(contest, contest->metric, summary->baseline);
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
                   isnan(configuration_estimate(member, contest->metric).value)) {
            add_row(view, grid, member, NULL);
        }
    }
}

static void add_heap_search(const View *view, Grid *grid, const Contest *contest) {
    g_autofree char *title = summary_work_title(view->summary, contest->settings);
    grid_group(grid, title);
    g_autoptr(GArray) standings =
        contest_rank(contest, FIELD(min_heap_bytes), view->summary->baseline);
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        grid_cell(grid, legend_collector(view->legend, standing->gc));
        grid_cell(grid, text_quantity(standing->estimate.value, UNIT_BYTES));
        grid_cell(grid, text_ratio((Estimate){standing->ratio.value, NAN, NAN}));
        grid_cell(grid, legend_value(view->legend, standing->configuration, FIELD(peak_rss_bytes)));
    }
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (configuration_competes(member) && configuration_has_minimum_heap(member))
            continue;
        grid_cell(grid, legend_collector(view->legend, member->gc));
        const char *reason = member->heap_spec
                                 ? configuration_null_reason(member, FIELD(min_heap_bytes))
                                 : "it has no heap limit";
        grid_remark(grid, configuration_competes(member) ? g_strconcat("n/a: ", reason, NULL)
                                                         : legend_failure(member));
    }
}

static void add_instrumented(const View *view, Grid *grid, const Configuration *configuration) {
    g_autofree char *work = summary_work_title(view->summary, configuration->settings);
    g_autoptr(GString) title = g_string_new(work);
    title_append(title, trial_values(configuration->settings), FIELD(heap_spec), WORDING_PLAIN);
    if (trial_is(configuration->settings, FIELD(verify)))
        g_string_append(title, ", --verify");
    g_autofree char *stress =
        text_setting(trial_json(configuration->settings, FIELD(stress)), UNIT_BYTES);
    if (trial_number(configuration->settings, FIELD(stress)) > 0)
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

/* Every contest in one table, of the metric that the user asked for. */
static const Field *put_one_metric(const View *view) {
    const Summary *summary = view->summary;
    g_autofree char *heading = g_strconcat(">", metric_title(summary->metric), NULL);
    g_autoptr(Grid) grid = grid_new(
        (const char *[]){">#", "<collector", heading, "<ratio [95% CI]", "<verdict", "<", NULL});
    for (guint i = 0; i < summary->contests->len; i++) {
        const Contest *contest = summary->contests->pdata[i];
        if (strcmp(contest->machine, view->machine) != 0)
            continue;
        add_contest(view, grid, contest);
        if (!contest_compares(contest, summary->metric))
            legend_note(view->legend, "%s: at this rate, %s does not tell which is better",
                        contest->title, metric_title(summary->metric));
    }
    put_heading(view);
    page_grid(view->page, grid);
    return summary->metric;
}

/* Returns the metric of the overall ranking; NULL if all the work was paced, or was commands. */
static const Field *put_machine(const View *view) {
    const Summary *summary = view->summary;
    g_autoptr(Grid) times = grid_new(HEADINGS);
    g_autoptr(Grid) commands = grid_new((const char *[]){COMMAND_HEADINGS, "<", NULL});
    g_autoptr(Grid) servers = grid_new((const char *[]){COMMAND_HEADINGS, ">at rest", "<", NULL});
    g_autoptr(Grid) heaps =
        grid_new((const char *[]){"<collector", ">minimum heap", ">ratio", ">RSS", NULL});
    const Field *metric = NULL;
    for (guint i = 0; i < summary->contests->len; i++) {
        const Contest *contest = summary->contests->pdata[i];
        if (strcmp(contest->machine, view->machine) != 0 ||
            trial_text(contest->settings, FIELD(source)))
            continue;
        if (contest_is_heap_search(contest)) {
            add_heap_search(view, heaps, contest);
            metric = metric ?: FIELD(min_heap_bytes);
            continue;
        }
        if (trial_pace(contest->settings) != PACE_FULL)
            continue;
        if (trial_json(contest->settings, FIELD(command))) {
            add_contest(view, trial_text(contest->settings, FIELD(load)) ? servers : commands,
                        contest);
            continue;
        }
        add_contest(view, times, contest);
        metric = FIELD(wall_s);
    }
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented && strcmp(configuration->machine, view->machine) == 0)
            add_instrumented(view, times, configuration);
    }
    put_heading(view);
    page_grid(view->page, times);
    page_grid(view->page, commands);
    page_grid(view->page, servers);
    page_grid(view->page, heaps);
    summary_put_paced(view->page, view->legend, summary, view->machine);
    summary_put_promises(view->page, view->legend, summary, view->machine);
    summary_put_logs(view->page, view->legend, summary, view->machine);
    return metric;
}

/* n/a unless the mean is over the same work as that of `ranked`. */
static char *side_ratio(const Overall *side, const Overall *ranked, const char *gc) {
    for (guint i = 0; side->contests == ranked->contests && i < side->standings->len; i++) {
        const Standing *standing = &g_array_index(side->standings, Standing, i);
        if (strcmp(standing->gc, gc) == 0)
            return text_ratio((Estimate){standing->ratio.value, NAN, NAN});
    }
    return g_strdup("n/a");
}

/* Logs are of different work, so they have no ranking. */
static gboolean has_logs(const View *view) {
    for (guint i = 0; i < view->summary->contests->len; i++) {
        const Contest *contest = view->summary->contests->pdata[i];
        if (strcmp(contest->machine, view->machine) == 0 &&
            trial_text(contest->settings, FIELD(source)))
            return TRUE;
    }
    return FALSE;
}

static void put_overall(const View *view, const Field *metric) {
    g_autoptr(Overall) overall = summary_overall(view->summary, view->machine, metric);
    guint all = overall->contests + overall->left_out;
    if (all < 2 || overall->standings->len == 1 || has_logs(view))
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
    const char *baseline = view->summary->baseline;
    page_heading(view->page, "Overall on %s: ratios to %s, geometric mean over %s", view->machine,
                 baseline ? summary_label(view->summary, baseline) : "the best", scope);
    g_autofree char *heading = g_strconcat("<", metric_title(metric), " [95% CI]", NULL);
    gboolean timed = metric == FIELD(wall_s);
    g_autoptr(Grid) grid = grid_new((const char *[]){">#", "<collector", heading, "<verdict",
                                                     ">RSS", timed ? ">p99 lat" : NULL, NULL});
    g_autoptr(Overall) space = summary_overall(view->summary, view->machine, FIELD(peak_rss_bytes));
    g_autoptr(Overall) tail = summary_overall(view->summary, view->machine, FIELD(latency_p99_us));
    for (guint i = 0; i < overall->standings->len; i++) {
        const Standing *standing = &g_array_index(overall->standings, Standing, i);
        gboolean exact = standing->ratio.low == standing->ratio.high;
        grid_cell(grid, standing_rank_text(standing));
        grid_cell(grid, g_strdup(summary_label(view->summary, standing->gc)));
        grid_cell(grid, text_ratio(exact ? (Estimate){standing->ratio.value, NAN, NAN}
                                         : standing->ratio));
        grid_cell(grid,
                  standing->is_reference ? g_strdup("") : judgement_text(standing->judgement));
        grid_cell(grid, side_ratio(space, overall, standing->gc));
        if (timed)
            grid_cell(grid, side_ratio(tail, overall, standing->gc));
    }
    page_grid(view->page, grid);
}

char *summary_page(const Summary *summary, PageStyle style) {
    Page page = {g_string_new(NULL), style};
    g_autoptr(Legend) legend = legend_new(summary);
    g_autofree const Field **metrics = g_new(const Field *, summary->machines->len);
    for (guint i = 0; i < summary->machines->len; i++)
        metrics[i] = (summary->metric ? put_one_metric : put_machine)(
            &(View){summary, summary->machines->pdata[i], &page, legend});
    page_legend(&page, legend);
    for (guint i = 0; i < summary->machines->len; i++)
        if (metrics[i])
            put_overall(&(View){summary, summary->machines->pdata[i], &page, legend}, metrics[i]);
    for (guint i = 0; i < summary->machines->len; i++)
        decision_put_all(&page, summary, summary->machines->pdata[i]);
    score_put_all(&page, summary);
    return g_string_free(page.text, FALSE);
}

static char *digest_cell(const View *view, const Contest *contest, const GArray *standings,
                         const char *gc) {
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        if (strcmp(standing->gc, gc) != 0)
            continue;
        legend_repetitions(view->legend, standing->configuration);
        Judged is = standing->judgement.is;
        g_autofree char *ratio = text_ratio((Estimate){standing->ratio.value, NAN, NAN});
        g_autofree char *flags = legend_flags(view->legend, standing->configuration, NULL);
        return g_strconcat(is == JUDGED_SAME           ? "="
                           : is == JUDGED_INCONCLUSIVE ? "?"
                                                       : " ",
                           ratio, *flags ? " " : "", flags, NULL);
    }
    for (guint i = 0; i < contest->members->len; i++) {
        const Configuration *member = contest->members->pdata[i];
        if (strcmp(member->gc, gc) != 0)
            continue;
        if (configuration_competes(member))
            return legend_value(view->legend, member, FIELD(wall_s));
        g_autofree char *failure = legend_failure(member);
        legend_note(view->legend, "%s: %s", gc, failure);
        return g_strconcat(" ", STATUS_NAMES[configuration_status(member)], NULL);
    }
    return g_strdup("");
}

/* A line for each contest, and a column for each of these collectors. */
static void put_digest(const View *view, const char *const *collectors, guint count) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "<work");
    g_strv_builder_add(builder, ">best wall");
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = legend_collector(view->legend, collectors[i]);
        g_autofree char *heading = g_strconcat("< ", name, NULL);
        g_strv_builder_add(builder, heading);
    }
    g_auto(GStrv) headings = g_strv_builder_end(builder);
    g_autoptr(Grid) grid = grid_new((const char *const *)headings);
    for (guint c = 0; c < view->summary->contests->len; c++) {
        const Contest *contest = view->summary->contests->pdata[c];
        g_autoptr(GArray) standings = contest_rank(contest, FIELD(wall_s), NULL);
        double best_s = standings->len ? g_array_index(standings, Standing, 0).estimate.value : NAN;
        grid_cell(grid, g_strdup(contest->title));
        grid_cell(grid, text_quantity(best_s, UNIT_S));
        for (guint i = 0; i < count; i++)
            grid_cell(grid, digest_cell(view, contest, standings, collectors[i]));
    }
    page_grid(view->page, grid);
}

static gboolean wants_digest(const Summary *summary) {
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        if (configuration->instrumented || configuration_has_minimum_heap(configuration) ||
            trial_json(configuration->settings, FIELD(command)) ||
            trial_pace(configuration->settings) != PACE_FULL)
            return FALSE;
    }
    return !summary->metric && !summary->baseline && summary->machines->len == 1 &&
           summary->contests->len > 1 && summary->configurations->len > MOST_ROWS_IN_FULL;
}

char *summary_brief(const Summary *summary) {
    if (score_version(summary->results->folders->pdata[0]) && !summary->metric &&
        !summary->baseline) {
        Page score = {g_string_new(NULL), PAGE_PLAIN};
        score_put_all(&score, summary);
        return g_string_free(score.text, FALSE);
    }
    if (!wants_digest(summary))
        return summary_page(summary, PAGE_PLAIN);
    Page page = {g_string_new(NULL), PAGE_PLAIN};
    g_autoptr(Legend) legend = legend_new(summary);
    const View view = {summary, summary->machines->pdata[0], &page, legend};
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    for (guint i = 0; i < summary->configurations->len; i++)
        text_add_once(collectors, ((const Configuration *)summary->configurations->pdata[i])->gc);
    legend_note(legend,
                "Each figure is a wall time over the best in its line, as a median over the "
                "rounds. = marks "
                "one that is the same within %g%%, and ? one that is inconclusive.",
                100 * JUDGEMENT_MARGIN);
    put_heading(&view);
    for (guint first = 0; first < collectors->len; first += DIGEST_COLUMNS) {
        if (first > 0)
            g_string_append_c(page.text, '\n');
        put_digest(&view, (const char *const *)collectors->pdata + first,
                   MIN(DIGEST_COLUMNS, collectors->len - first));
    }
    const Folder *folder = summary->results->folders->pdata[0];
    legend_note(legend, "For intervals, LBO, memory, pauses and GCR: gcstress summary %s",
                folder->path);
    page_legend(&page, legend);
    put_overall(&view, FIELD(wall_s));
    return g_string_free(page.text, FALSE);
}
