/* A comparison for people. */
#include "results/base/text.h"
#include "results/output/legend.h"
#include "results/output/log_sides.h"
#include "results/output/machines_text.h"
#include "results/output/output.h"

#include <math.h>
#include <string.h>

static const Folder *folder_at(const Comparison *comparison, guint index) {
    return comparison->summary->results->folders->pdata[index];
}

/* Tables call the folders A, B, C and so on, since their names can be long. */
static char *letter_of(guint index) {
    return index < 26 ? g_strdup_printf("%c", 'A' + index) : g_strdup_printf("#%u", index + 1);
}

static char *value_text(const Comparison *comparison, Legend *legend,
                        const Configuration *configuration, Estimate value) {
    const char *baseline = comparison->summary->baseline;
    Status status = configuration_status(configuration);
    if (status != TRIAL_OK) {
        g_autofree char *failure = legend_failure(configuration);
        legend_note(legend, "%s in %s: %s", configuration->gc, configuration->machine, failure);
        return g_strdup(STATUS_NAMES[status]);
    }
    legend_repetitions(legend, configuration);
    if (!baseline || isnan(configuration_estimate(configuration, comparison->metric).value))
        return legend_value(legend, configuration, comparison->metric);
    if (isnan(value.value))
        legend_note(legend,
                    "n/a: %s has no value to divide by, or just one of the two is an estimate",
                    baseline);
    return text_quantity(value.value, UNIT_NUMBER);
}

static char *collector_cell(Legend *legend, const Match *match) {
    g_autofree char *other = legend_collector(legend, match->other->gc);
    if (g_str_equal(match->reference->gc, match->other->gc) ||
        trial_text(match->other->settings, FIELD(source)))
        return g_steal_pointer(&other);
    g_autofree char *reference = legend_collector(legend, match->reference->gc);
    return g_strconcat(reference, " = ", other, NULL);
}

static void put_matches(Page *page, const Comparison *comparison, guint index, Legend *legend) {
    g_autofree char *letter = letter_of(index);
    g_autofree char *value_heading = g_strconcat(">", letter, NULL);
    g_autofree char *ratio_heading = g_strconcat("<", letter, "/A [95% CI]", NULL);
    g_autoptr(Grid) grid = grid_new(
        (const char *[]){"<collector", ">A", value_heading, ratio_heading, "<verdict", "<", NULL});
    const char *title = NULL;
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != folder_at(comparison, index))
            continue;
        if (g_strcmp0(title, match->title) != 0)
            grid_group(grid, title = match->title);
        grid_cell(grid, collector_cell(legend, match));
        grid_cell(grid, value_text(comparison, legend, match->reference, match->before));
        grid_cell(grid, value_text(comparison, legend, match->other, match->after));
        grid_cell(grid, text_ratio(match->ratio));
        if (match->why_unlike)
            legend_note(legend, "n/a for the ratio: %s", match->why_unlike);
        g_autofree char *verdict = match_verdict(match);
        grid_cell(grid, g_strconcat(verdict, match->regression ? ": REGRESSION" : "", NULL));
        if (match->judgement.is == JUDGED_SAME || match->judgement.is == JUDGED_INCONCLUSIVE)
            legend_note(legend,
                        "same: the ratio's whole interval lies within %g%% of 1. "
                        "inconclusive (+N): about N more repetitions would settle it.",
                        100 * JUDGEMENT_MARGIN);
        grid_cell(grid, legend_flags(legend, match->reference, match->other));
    }
    const Field *field = comparison->metric;
    const char *baseline = comparison->summary->baseline;
    page_heading(page, "%s against A: %s%s%s (%s is better)", letter,
                 field->parent ? field->name : field->title, baseline ? " relative to " : "",
                 baseline ? baseline : "", field->better == BETTER_HIGHER ? "higher" : "lower");
    if (!title)
        page_item(page, "No configuration matches.");
    page_grid(page, grid);
}

static void put_logs(Page *page, const Comparison *comparison, guint index) {
    g_autofree char *letter = letter_of(index), *heading = g_strconcat(">", letter, NULL);
    g_autofree char *ratio_heading = g_strconcat(">", letter, "/A", NULL);
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != folder_at(comparison, index) ||
            !log_sides_apply(match))
            continue;
        g_autoptr(Grid) grid = grid_new((const char *[]){"<", ">A", heading, ratio_heading, NULL});
        g_autoptr(GPtrArray) rows = log_sides_cells(match);
        for (guint row = 0; row < rows->len; row++)
            for (GStrv cell = rows->pdata[row]; *cell; cell++)
                grid_cell(grid, g_strdup(*cell));
        page_heading(page, "Side by side: %s", match->title);
        page_grid(page, grid);
    }
}

static void put_reversals(Page *page, const Comparison *comparison) {
    if (comparison->reversals->len)
        page_heading(page, "Where the ranking changes");
    else if (comparison->matches->len)
        page_paragraph(page, "No two collectors swap places beyond the noise.");
    for (guint i = 0; i < comparison->reversals->len; i++) {
        const Reversal *reversal = comparison->reversals->pdata[i];
        page_item(page, "%s: %s beats %s in %s, but loses to it in %s", reversal->title,
                  reversal->was_ahead, reversal->now_ahead, folder_at(comparison, 0)->name,
                  reversal->folder);
    }
}

static void put_unmatched(Page *page, const Comparison *comparison, Legend *legend) {
    if (comparison->unmatched->len == 0)
        return;
    page_heading(page, "Unmatched, and so not compared");
    g_autoptr(Grid) grid = grid_new((const char *[]){"<collector", "<no match in", "<why", NULL});
    const char *title = NULL;
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        const Unmatched *unmatched = comparison->unmatched->pdata[i];
        if (g_strcmp0(title, unmatched->title) != 0)
            grid_group(grid, title = unmatched->title);
        grid_cell(grid, legend_collector(legend, unmatched->configuration->gc));
        grid_cell(grid, g_strdup(unmatched->missing_from));
        grid_cell(grid, g_strdup(unmatched->reason));
    }
    page_grid(page, grid);
}

static void put_differences(Page *page, const Comparison *comparison, DifferenceKind kind,
                            const char *title) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headings, g_strdup("<setting"));
    for (guint f = 0; f < comparison->summary->results->folders->len; f++) {
        g_autofree char *letter = letter_of(f);
        g_ptr_array_add(headings, g_strconcat("<", letter, NULL));
    }
    g_ptr_array_add(headings, NULL);
    g_autoptr(Table) table = table_new(g_strdup(title), NULL, (const char *const *)headings->pdata);
    for (guint i = 0; i < comparison->differences->len; i++) {
        const Difference *difference = comparison->differences->pdata[i];
        if (difference->kind != kind)
            continue;
        table_cell(table, g_strdup(difference->name));
        for (guint f = 0; f < difference->values->len; f++)
            table_cell(table, g_strdup(difference->values->pdata[f]));
    }
    page_table(page, table);
}

static void put_all_differences(Page *page, const Comparison *comparison) {
    put_differences(page, comparison, OF_HARDWARE, "Hardware that differs");
    put_differences(page, comparison, OF_SETTINGS, "Settings that differ");
    g_autofree char *build = differences_of_the_build(comparison->differences);
    if (build || comparison->differences->len == 0)
        page_paragraph(page, "%s", build ?: "No recorded setting differs.");
}

static void put_answer(Page *page, const Comparison *comparison) {
    g_autoptr(GArray) standpoints = standpoints_new(comparison);
    g_autoptr(GPtrArray) sentences = machines_sentences(standpoints),
                         tables = machines_tables(comparison, standpoints);
    for (guint i = 0; i < sentences->len; i++)
        page_paragraph(page, "%s", (const char *)sentences->pdata[i]);
    for (guint i = 0; i < tables->len; i++)
        page_table(page, tables->pdata[i]);
    if (page->text->len > 0)
        page_heading(page, "Folders");
}

static void put_trends(Page *page, const Comparison *comparison, guint index) {
    g_autoptr(Grid) grid = grid_new(
        (const char *[]){"<collector", ">configurations", "<ratio [95% CI]", "<verdict", NULL});
    gboolean averaged = FALSE;
    for (guint i = 0; i < comparison->trends->len; i++) {
        const Trend *trend = comparison->trends->pdata[i];
        if (strcmp(trend->folder, folder_at(comparison, index)->name) != 0)
            continue;
        grid_cell(grid, g_strdup(summary_label(comparison->summary, trend->gc)));
        grid_cell(grid, g_strdup_printf("%u", trend->matches));
        grid_cell(grid, text_ratio(trend->ratio));
        grid_cell(grid, judgement_text(trend->judgement));
        averaged |= trend->matches > 1;
    }
    if (averaged) {
        g_autofree char *letter = letter_of(index);
        page_heading(page, "Overall: geometric mean of %s/A", letter);
        page_grid(page, grid);
    }
}

char *comparison_page(const Comparison *comparison, PageStyle style) {
    Page page = {g_string_new(NULL), style};
    g_autoptr(Legend) legend = legend_new(comparison->summary);
    guint folders = comparison->summary->results->folders->len;
    put_answer(&page, comparison);
    for (guint f = 0; f < folders; f++) {
        g_autofree char *letter = letter_of(f);
        page_item(&page, "%s: %s, from %s", letter, folder_at(comparison, f)->name,
                  folder_at(comparison, f)->path);
    }
    put_all_differences(&page, comparison);
    put_unmatched(&page, comparison, legend);
    for (guint f = 1; f < folders; f++) {
        put_logs(&page, comparison, f);
        put_matches(&page, comparison, f, legend);
    }
    put_reversals(&page, comparison);
    page_legend(&page, legend);
    for (guint f = 1; f < folders; f++)
        put_trends(&page, comparison, f);
    return g_string_free(page.text, FALSE);
}
