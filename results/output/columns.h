/* What --columns makes of a summary or a comparison: one table, with the columns that the user
 * names. */
#pragma once

#include "results/output/output.h"

/* This word stands for every column in which some row has a value. */
#define COLUMNS_FILLED "filled"

/* `list` is as the user typed it. Each fails with a usage error if the rows lack one of its names.
 */
char *columns_of_summary(const Summary *summary, const char *list, Format format, GError **error);
char *columns_of_comparison(const Comparison *comparison, const char *list, Format format,
                            GError **error);
