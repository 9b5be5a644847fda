/* Values as people read them. Every result is newly allocated and independent of the locale. */
#pragma once

#include "results/base/stats.h"
#include "results/base/unit.h"

#include <glib.h>
#include <jansson.h>

/* Three significant digits with a fitting unit: "312 ms", "64.0M", "1.25e9", "97%". NAN is "n/a".
 */
char *text_quantity(double value, Unit unit);

/* A setting, exactly: "64M", "100000", "on", "none". */
char *text_setting(const json_t *value, Unit unit);

/* "1.23 [1.10, 1.31]", or "1.23" without an interval. */
char *text_ratio(Estimate ratio);

/* An interval about its value: "-3/+4%", or "n/a". */
char *text_spread(Estimate estimate);

/* Valid UTF-8 on one line, with control and direction characters replaced. */
char *text_printable(const char *text);

/* One CSV cell, quoted where needed, that a spreadsheet will not take for a formula. */
char *text_csv_cell(const char *text);

/* Returns the words as one line that a shell would split into them again. */
char *text_shell_words(const char *const *words);

/* Adds a string, uncopied, to a short list unless it is NULL or there already. Returns its index.
 */
guint text_add_once(GPtrArray *list, const char *text);

char *text_join(const GPtrArray *list, const char *separator);
/* The length of a byte order mark at the start of a string, which editors add; or 0. */
size_t byte_order_mark_length(const char *text);
