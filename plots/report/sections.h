#pragma once

/* The sections of the page, each with its heading. */

#include "plots/charts/chart.h"
#include "plots/report/findings.h"
#include "plots/report/html.h"

/* section_header.c. The title says what was run or found, and the line under it on what and how
 * often. */
char *section_title(const ChartSet *set);
void section_header(Html *html, const ChartSet *set, const char *title);

/* section_findings.c. The first two are the answers, and the others follow the leading figure. */
void section_findings(Html *html, const Summary *summary);
void section_comparison_findings(Html *html, const Comparison *comparison);
void section_more_findings(Html *html, const Summary *summary);
void section_more_comparison_findings(Html *html, const Comparison *comparison);
void section_cards(Html *html, const GPtrArray *findings);
/* A paragraph, where JVM and C collectors stand together. */
void section_runtimes_note(Html *html, const Summary *summary);

/* section_decision.c. Part of the findings. Returns whether there is any. */
bool section_decisions(Html *html, const Summary *summary, const char *machine);

/* section_logs.c. Part of the findings. */
void section_faults(Html *html, const Summary *summary);
void section_logs(Html *html, const Summary *summary);
void section_logs_compared(Html *html, const Comparison *comparison);

/* section_plots.c. Pictures are read from `dir`; `edited` is from gallery_edited(). */
void section_plots(Html *html, const ChartSet *set, const char *dir, const char *edited);
/* The one figure that follows the findings. */
void section_lead(Html *html, const ChartSet *set, const char *dir);
/* The charts of the paper's experiment, or all the others. */
void section_charts(Html *html, const ChartSet *set, const char *dir, bool paper);

/* section_paper.c. Nothing, unless the data hold the paper's experiment. */
void section_paper(Html *html, const ChartSet *set, const char *dir);

/* section_results.c */
void section_results(Html *html, const Summary *summary);
void section_trouble(Html *html, const Summary *summary);

/* section_comparison.c */
void section_comparison(Html *html, const Comparison *comparison);

/* section_origin.c */
void section_machines(Html *html, const Summary *summary);
void section_reproduce(Html *html, const Results *results, const char *const *command);
