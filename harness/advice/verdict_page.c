/* This file presents a verdict as text and figures. */
#include "harness/advice/verdict.h"

#include "plots/standalone/sheet.h"
#include "results/base/text.h"
#include "results/output/diagnosis_text.h"

#define MIB 1048576.0

/* A collector's options are shown only where they tell it from another. */
static const char *label_of(const json_t *candidates, const json_t *one) {
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *other = json_array_get(candidates, i);
        if (g_str_equal(member_text(other, "collector"), member_text(one, "collector")) &&
            !g_str_equal(member_text(other, "gc"), member_text(one, "gc")))
            return member_text(one, "gc");
    }
    return member_text(one, "collector");
}

static void put_basis(Page *page, const json_t *trace, const json_t *replay) {
    g_autofree char *length = text_quantity(member_number(trace, "duration_s"), UNIT_S);
    g_autofree char *rate =
        text_quantity(member_number(trace, "allocated_bytes_per_s"), UNIT_BYTES);
    g_autofree char *live = text_quantity(member_number(trace, "peak_live_bytes"), UNIT_BYTES);
    g_autofree char *part =
        json_is_true(json_object_get(replay, "excerpt"))
            ? g_strdup_printf(
                  "its hardest part, from %.1f s to %.1f s, with a major collection added",
                  member_number(replay, "start_s"), member_number(replay, "end_s"))
            : g_strdup("all of it");
    double speed = member_number(replay, "speed");
    g_autofree char *pace =
        speed == 1 ? g_strdup("its own") : g_strdup_printf("%g times its", speed);
    page_paragraph(page,
                   "The log has %.0f collections in %s. It allocates %s a second, and its live "
                   "size reaches %s %s. Each replay is %s, at %s pace.",
                   member_number(trace, "collections"), length, rate,
                   json_is_true(json_object_get(trace, "live_is_upper_bound")) ? "at most"
                                                                               : "about",
                   live, part, pace);
}

static void put_match(Page *page, const json_t *match) {
    static const struct {
        const char *key, *title;
        Unit unit;
    } ROWS[] = {{"allocated_bytes_per_s", "allocated a second", UNIT_BYTES},
                {"live_bytes", "live size", UNIT_BYTES},
                {"promoted_bytes_per_s", "promoted a second", UNIT_BYTES},
                {"collections_per_s", "collections a second", UNIT_NUMBER},
                {"pause_p50_ms", "median pause", UNIT_MS}};
    g_autoptr(Grid) grid = grid_new((const char *[]){"<", ">log", ">replay", ">error", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        const json_t *pair = json_object_get(match, ROWS[i].key);
        double error = member_number(pair, "error_percent");
        grid_cell(grid, g_strdup(ROWS[i].title));
        grid_cell(grid, text_quantity(member_number(pair, "log"), ROWS[i].unit));
        grid_cell(grid, text_quantity(member_number(pair, "replay"), ROWS[i].unit));
        grid_cell(grid, isnan(error) ? g_strdup("n/a") : g_strdup_printf("%+.0f%%", error));
    }
    page_heading(page, "The replay on the log's own collector and heap");
    page_grid(page, grid);
}

static void put_candidates(Page *page, const json_t *candidates) {
    bool has_rows = false;
    g_autoptr(Grid) grid = grid_new(
        (const char *[]){">heap", "<collector", ">trials", ">longest wait", ">paused", "<", NULL});
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *each = json_array_get(candidates, i);
        double overhead = member_number(each, "overhead");
        if (member_count(each, "trials") == 0)
            continue;
        has_rows = true;
        grid_cell(grid, value_format_size(member_count(each, "heap_bytes")));
        grid_cell(grid, g_strdup(label_of(candidates, each)));
        grid_cell(grid, g_strdup_printf("%.0f", member_number(each, "trials")));
        grid_cell(grid, text_quantity(member_number(each, "longest_wait_ms"), UNIT_MS));
        grid_cell(grid,
                  isnan(overhead) ? g_strdup("n/a") : g_strdup_printf("%.1f%%", 100 * overhead));
        grid_cell(grid, g_strdup(*member_text(each, "reason") ? member_text(each, "reason")
                                                              : "meets the goals"));
    }
    if (!has_rows)
        return;
    page_heading(page, "What was tried");
    page_grid(page, grid);
}

char *verdict_text(const json_t *verdict) {
    Page page = {g_string_new(NULL), PAGE_PLAIN};
    page_paragraph(&page, "%s", member_text(verdict, "answer"));
    g_autofree char *flags =
        text_printable(member_text(json_object_get(verdict, "choice"), "jvm_flags"));
    if (*flags)
        g_string_append_printf(page.text, "\n    %s\n\n", flags);
    if (g_str_equal(member_text(json_object_get(verdict, "choice"), "collector"), "node"))
        g_string_append_printf(page.text, "\n    --max-old-space-size=%" G_GUINT64_FORMAT "\n\n",
                               member_count(json_object_get(verdict, "choice"), "heap_bytes") >>
                                   20);
    const json_t *caveats = json_object_get(verdict, "caveats");
    for (size_t i = 0; i < json_array_size(caveats); i++)
        page_item(&page, "%s", json_string_value(json_array_get(caveats, i)));
    const json_t *findings = json_object_get(verdict, "findings");
    if (json_array_size(findings))
        page_heading(&page, "What the log shows");
    for (size_t i = 0; i < json_array_size(findings); i++)
        diagnosis_put_finding(&page, json_array_get(findings, i));
    if (json_is_object(json_object_get(verdict, "trace"))) {
        g_string_append_c(page.text, '\n');
        if (json_is_object(json_object_get(verdict, "replay")))
            put_basis(&page, json_object_get(verdict, "trace"), json_object_get(verdict, "replay"));
        put_candidates(&page, json_object_get(verdict, "candidates"));
    }
    if (json_is_object(json_object_get(verdict, "match")))
        put_match(&page, json_object_get(verdict, "match"));
    return g_string_free(page.text, FALSE);
}

static void add_figure(const json_t *verdict, const Figure *model, const char *key,
                       const char *goal_key, double scale, GPtrArray *figures) {
    g_autoptr(Sheet) sheet = sheet_new();
    const json_t *candidates = json_object_get(verdict, "candidates");
    double least = NAN, most = NAN,
           goal = member_number(json_object_get(verdict, "goals"), goal_key) * scale;
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *each = json_array_get(candidates, i);
        double heap = member_number(each, "heap_bytes") / MIB;
        if (isnan(member_number(each, key)))
            continue;
        series_add(sheet_series(sheet, "", label_of(candidates, each), NULL, 0), heap,
                   member_number(each, key) * scale);
        least = fmin(least, heap);
        most = fmax(most, heap);
    }
    if (!isnan(goal + least)) {
        Series *line = sheet_series(sheet, "", "goal", NULL, 0);
        line->quoted = true;
        series_add(line, least, goal);
        series_add(line, most, goal);
    }
    sheet_add_figures(sheet, model, true, figures);
}

GPtrArray *verdict_figures(const json_t *verdict) {
    GPtrArray *figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free);
    Figure model = {.name = "trade-off",
                    .title = "Longest pause or stall against heap",
                    .fixed = (char *)member_text(verdict, "answer"),
                    .shape = SHAPE_CURVES,
                    .x = {"Heap (MiB)", SCALE_LOG, NULL},
                    .y = {"Longest pause or stall", SCALE_LOG, "s"}};
    add_figure(verdict, &model, "longest_wait_ms", "max_pause_ms", 1e-3, figures);
    model.name = "overhead";
    model.title = "Time in pauses and stalls against heap";
    model.y = (PlotAxis){"Share of the time (%)", SCALE_LINEAR, NULL};
    add_figure(verdict, &model, "overhead", "max_overhead", 100, figures);
    return figures;
}
