/* Summaries and comparisons as text. */
#pragma once

#include "results/comparison.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN } Format;

/* NULL means a table. */
gboolean format_parse(const char *name, Format *format, GError **error);

char *summary_render(const Summary *summary, Format format);
char *comparison_render(const Comparison *comparison, Format format);
