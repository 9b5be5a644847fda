/* A titled table of text, which the terminal and the report both show. */
#pragma once

#include "results/output/page.h"

typedef struct {
    char *title;
    const char *note; /* how to read it, or NULL */
    GStrv headings;   /* as for grid_new() */
    GPtrArray *cells; /* strings, row by row */
} Table;

/* Takes the title, and copies the headings. */
Table *table_new(char *title, const char *note, const char *const *headings);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Takes the text. */
void table_cell(Table *table, char *text);
/* Prints nothing for a table without rows. */
void page_table(Page *page, const Table *table);
