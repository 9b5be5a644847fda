#pragma once

/* Pieces of the page. Every argument is text, and is escaped; only formats hold markup. */

#include "plots/report/facets.h"
#include "plots/report/terms.h"
#include "results/base/stats.h"
#include "results/folder/fields.h"
#include "results/folder/load.h"
#include "results/output/table.h"

#include <stdbool.h>

typedef struct {
    GString *out;
    GString *contents; /* a link to each section so far */
    const Styles *styles;
    Terms *terms;
    Facets *facets;
} Html;

void html_add(Html *html, const char *format, ...) G_GNUC_PRINTF(2, 3);
void html_section(Html *html, const char *id, const char *title);
/* These add text with its terms explained. The second is for a text that names settings. */
void html_prose(Html *html, const char *text);
void html_settings(Html *html, const char *text);
/* A part that is folded until the reader opens it. `about` is its one line, and may be NULL. */
void html_fold(Html *html, const char *id, const char *title, const char *about);
void html_fold_end(Html *html);
/* A link that holds the file itself. */
void html_download(Html *html, const char *file_name, const char *text, GBytes *bytes);
/* A collector's marker and name. */
void html_collector(Html *html, const char *collector);

/* `headings` ends with NULL. One that starts with '>' is over numbers. */
void html_table_begin(Html *html, const char *const *headings);
/* Headings for a table with a column for each folder. */
GStrv html_folder_headings(const Results *results, const char *first);
void html_table_end(Html *html);
void html_table(Html *html, const Table *table);
void html_row(Html *html);
/* A row that the filters apply to. */
void html_row_of(Html *html, const Origin *origin);
void html_cell(Html *html, const char *text);
void html_collector_cell(Html *html, const char *collector);
/* Sorts by `value`. `remark` may be NULL. */
void html_number_cell(Html *html, double value, const char *text, const char *remark);
/* The value over its interval; or n/a, with the reason as its tooltip. */
void html_estimate_cell(Html *html, Estimate estimate, Unit unit, const char *suffix,
                        const char *null_reason);
