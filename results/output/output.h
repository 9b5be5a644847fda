/* Summaries, comparisons and gates as text. */
#pragma once

#include "results/analysis/comparison.h"
#include "results/analysis/gate.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN } Format;

extern const char *const FORMAT_NAMES[]; /* ends with NULL */

char *summary_render(const Summary *summary, Format format);
char *comparison_render(const Comparison *comparison, Format format);
char *scores_render(const Summary *summary, Format format);
char *gate_render(const Gate *gate, Format format);

/* What a run ends with: the table, or where that is long, one line for each piece of work. */
char *summary_brief(const Summary *summary);

/* The two halves of each: for people, and for programs. */
char *summary_page(const Summary *summary, gboolean markdown);
char *summary_rows(const Summary *summary, gboolean csv);
char *comparison_page(const Comparison *comparison, gboolean markdown);
char *comparison_rows(const Comparison *comparison, gboolean csv);
