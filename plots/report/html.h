#pragma once

/* Pieces of the page. Every argument is text, and is escaped; only formats hold markup. */

#include "plots/draw/style.h"
#include "results/base/stats.h"
#include "results/folder/fields.h"
#include "results/folder/load.h"

#include <stdbool.h>

typedef struct {
    GString *out;
    GString *contents; /* a link to each section so far */
    const Styles *styles;
} Html;

void html_add(Html *html, const char *format, ...) G_GNUC_PRINTF(2, 3);
void html_section(Html *html, const char *id, const char *title);
/* A collector's marker and name. */
void html_collector(Html *html, const char *collector);

/* `headings` ends with NULL. One that starts with '>' is over numbers. */
void html_table_begin(Html *html, const char *const *headings);
/* Headings for a table with a column for each folder. */
GStrv html_folder_headings(const Results *results, const char *first);
void html_table_end(Html *html);
void html_row(Html *html);
void html_cell(Html *html, const char *text);
void html_collector_cell(Html *html, const char *collector);
/* Sorts by `value`. `remark` may be NULL. */
void html_number_cell(Html *html, double value, const char *text, const char *remark);
/* The value over its interval; or n/a, with the reason as its tooltip. */
void html_estimate_cell(Html *html, Estimate estimate, Unit unit, const char *suffix,
                        const char *null_reason);
