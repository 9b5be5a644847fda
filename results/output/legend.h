/* The marks in a table and the notes that explain them, collected while the table is filled. */
#pragma once

#include "results/analysis/summary.h"
#include "results/output/page.h"

typedef struct Legend Legend;

Legend *legend_new(const Summary *summary);
void legend_free(Legend *legend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Legend, legend_free)

/* Adds a note, unless it is there already. */
void legend_note(Legend *legend, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A collector's name, or a library's file name. A name that would crowd a table is shortened to
 * one such as "gen(1)". */
char *legend_collector(Legend *legend, const char *gc);

/* A letter for each flag that either configuration has. The second may be NULL. */
char *legend_flags(Legend *legend, const Configuration *first, const Configuration *second);

/* A sentence; NULL for what is no flag. */
const char *legend_flag_meaning(const char *flag);

/* Notes what the interval of this configuration's medians assumes, or why it has none. */
void legend_repetitions(Legend *legend, const Configuration *configuration);

/* A median with its unit and marks, or "n/a"; notes what a reader must know about it. */
char *legend_value(Legend *legend, const Configuration *configuration, const Field *metric);

/* A verdict, short enough for a table; notes what it means. */
char *legend_judgement(Legend *legend, Judgement judgement);

/* "oom in 2 of 5: REASON" */
char *legend_failure(const Configuration *configuration);

void page_legend(Page *page, const Legend *legend);
