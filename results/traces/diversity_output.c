#include "results/traces/diversity_output.h"

#include "results/base/error.h"
#include "results/output/page.h"
#include "results/output/rows.h"

enum { COMPONENTS_SHOWN = 4 };

static void set_component(json_t *row, guint component, double value) {
    g_autofree char *name = g_strdup_printf("pc%u", component + 1);
    json_object_set_new(row, name, rows_number(value));
}

static json_t *score_rows(const Diversity *diversity) {
    json_t *rows = json_array();
    for (guint i = 0; i < diversity->specimens->len; i++) {
        const Specimen *specimen = &g_array_index(diversity->specimens, Specimen, i);
        json_t *row = trace_describe(specimen->trace);
        json_object_set_new(row, "synthetic", json_boolean(specimen->trace->synthetic));
        for (guint c = 0; c < diversity->components; c++)
            set_component(row, c, specimen->scores[c]);
        for (guint f = 0; f < DIVERSITY_FEATURES; f++)
            json_object_set_new(row, diversity_feature_name(f), rows_number(specimen->features[f]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *loading_rows(const Diversity *diversity) {
    json_t *rows = json_array();
    for (guint f = 0; f < diversity->used_count; f++) {
        json_t *row = json_pack("{s:s}", "feature", diversity_feature_name(diversity->used[f]));
        for (guint c = 0; c < diversity->components; c++)
            set_component(row, c, diversity->loadings[c][f]);
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *describe(const Diversity *diversity) {
    json_t *shares = json_array(), *notes = json_array();
    for (guint c = 0; c < diversity->components; c++)
        json_array_append_new(shares, rows_number(diversity->variance_share[c]));
    for (guint i = 0; i < diversity->notes->len; i++)
        json_array_append_new(notes, rows_string(diversity->notes->pdata[i]));
    return json_pack("{s:o, s:o, s:o, s:o}", "variance_explained", shares, "loadings",
                     loading_rows(diversity), "scores", score_rows(diversity), "notes", notes);
}

static void put_loadings(const Diversity *diversity, Page *page) {
    const char *headings[] = {"<", ">PC1", ">PC2", ">PC3", ">PC4", NULL};
    guint shown = MIN(diversity->components, COMPONENTS_SHOWN);
    headings[shown + 1] = NULL;
    g_autoptr(Grid) grid = grid_new(headings);
    grid_cell(grid, g_strdup("variance explained"));
    for (guint c = 0; c < shown; c++)
        grid_cell(grid, g_strdup_printf("%.1f%%", 100 * diversity->variance_share[c]));
    for (guint f = 0; f < diversity->used_count; f++) {
        grid_cell(grid, g_strdup(diversity_feature_name(diversity->used[f])));
        for (guint c = 0; c < shown; c++)
            grid_cell(grid, g_strdup_printf("%+.2f", diversity->loadings[c][f]));
    }
    page_heading(page, "Principal components of %u traces, and their loadings",
                 diversity->specimens->len);
    page_grid(page, grid);
}

static void put_scores(const Diversity *diversity, Page *page) {
    g_autoptr(Grid) grid = grid_new(
        (const char *[]){"<trace", ">PC1", ">PC2", "<nearest real program", ">distance", NULL});
    for (guint i = 0; i < diversity->specimens->len; i++) {
        const Specimen *specimen = &g_array_index(diversity->specimens, Specimen, i);
        double distance = 0;
        const Specimen *nearest = diversity_nearest_real(diversity, specimen, &distance);
        grid_cell(grid, trace_title(specimen->trace));
        grid_cell(grid, g_strdup_printf("%+.2f", specimen->scores[0]));
        grid_cell(grid, g_strdup_printf("%+.2f", specimen->scores[1]));
        grid_cell(grid, g_strdup(nearest ? nearest->trace->name : "-"));
        grid_cell(grid, nearest ? g_strdup_printf("%.2f", distance) : g_strdup("-"));
    }
    page_heading(page, "Where each lies");
    page_grid(page, grid);
    page_paragraph(
        page,
        "Distances are over all components, in standard deviations, to another trace on the same "
        "collector and heap where there is one.");
}

char *diversity_render(const Diversity *diversity, Format format) {
    if (!format_is_for_people(format)) {
        json_auto_t *rows = (format == FORMAT_CSV ? score_rows : describe)(diversity);
        return rows_render(rows, format == FORMAT_CSV);
    }
    Page page = {g_string_new(NULL), format_page_style(format)};
    put_loadings(diversity, &page);
    put_scores(diversity, &page);
    for (guint i = 0; i < diversity->notes->len; i++)
        page_item(&page, "%s", (const char *)diversity->notes->pdata[i]);
    return g_string_free(page.text, FALSE);
}

bool diversity_write(const Diversity *diversity, const char *dir, GError **error) {
    static const struct {
        const char *name;
        json_t *(*rows)(const Diversity *diversity);
    } FILES[] = {
        {"diversity.json", describe}, {"scores.csv", score_rows}, {"loadings.csv", loading_rows}};
    if (g_mkdir_with_parents(dir, 0777) != 0)
        return results_fail_errno(error, "create", dir);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        json_auto_t *rows = FILES[i].rows(diversity);
        g_autofree char *text = rows_render(rows, json_is_array(rows));
        g_autofree char *path = g_build_filename(dir, FILES[i].name, NULL);
        if (!g_file_set_contents(path, text, -1, error))
            return false;
    }
    return true;
}
