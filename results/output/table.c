#include "results/output/table.h"

Table *table_new(char *title, const char *note, const char *const *headings) {
    Table *table = g_new(Table, 1);
    *table =
        (Table){NULL, note, g_strdupv((GStrv)headings), g_ptr_array_new_with_free_func(g_free)};
    table->title = title;
    return table;
}

void table_free(Table *table) {
    g_free(table->title);
    g_strfreev(table->headings);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

void table_cell(Table *table, char *text) {
    g_ptr_array_add(table->cells, text);
}

void page_table(Page *page, const Table *table) {
    if (table->cells->len == 0)
        return;
    g_autoptr(Grid) grid = grid_new((const char *const *)table->headings);
    for (guint i = 0; i < table->cells->len; i++)
        grid_cell(grid, g_strdup(table->cells->pdata[i]));
    page_heading(page, "%s", table->title);
    page_grid(page, grid);
    if (table->note)
        page_paragraph(page, "%s", table->note);
}
