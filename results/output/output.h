/* Summaries, comparisons and gates as text. */
#pragma once

#include "results/analysis/comparison.h"
#include "results/analysis/gate.h"
#include "results/output/page.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX } Format;

extern const char *const FORMAT_NAMES[]; /* ends with NULL */
bool format_is_for_people(Format format);
PageStyle format_page_style(Format format);

char *summary_render(const Summary *summary, Format format);
char *comparison_render(const Comparison *comparison, Format format);
char *scores_render(const Summary *summary, Format format);
char *gate_render(const Gate *gate, Format format);

/* What a run ends with: the table, or where that is long, one line for each piece of work. */
char *summary_brief(const Summary *summary);

/* The two halves of each: for people, and for programs. */
char *summary_page(const Summary *summary, PageStyle style);
char *summary_rows(const Summary *summary, gboolean csv);
char *comparison_page(const Comparison *comparison, PageStyle style);
char *comparison_rows(const Comparison *comparison, gboolean csv);

/* These pass each row to a function: of a configuration, or of a match or its lack. */
typedef void RowVisitor(json_t *row, void *data);
void summary_each_row(const Summary *summary, RowVisitor *visit, void *data);
void comparison_each_row(const Comparison *comparison, RowVisitor *visit, void *data);
