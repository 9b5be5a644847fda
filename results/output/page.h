/* Text for people, as plain text within 100 columns, as Markdown or as LaTeX. All text that passes
 * through here is made harmless for its destination. */
#pragma once

#include <glib.h>

typedef enum { PAGE_PLAIN, PAGE_MARKDOWN, PAGE_LATEX } PageStyle;

typedef struct {
    GString *text;
    PageStyle style;
} Page;

void page_heading(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_paragraph(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* One item of a list. */
void page_item(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Text to copy, which is never wrapped, under the last item. */
void page_code(Page *page, const char *label, const char *code);

typedef struct Grid Grid;

/* Each heading starts with < or >, which aligns its column. `headings` ends with NULL. */
Grid *grid_new(const char *const *headings);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* A title for the rows that follow: a line of its own, or in Markdown a first column. */
void grid_group(Grid *grid, const char *title);
/* Takes `text`. A row ends when it is full. */
void grid_cell(Grid *grid, char *text);
/* Takes `text`, and ends the row with it, across the remaining columns. */
void grid_remark(Grid *grid, char *text);

/* Prints nothing for a grid without rows. Cells too wide for the page are wrapped. */
void page_grid(Page *page, const Grid *grid);
