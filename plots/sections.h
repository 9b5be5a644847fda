#pragma once

/* The sections of the page, each with its heading. */

#include "plots/chart.h"
#include "plots/html.h"

/* section_findings.c */
void section_findings(Html *html, const Summary *summary);
void section_comparison_findings(Html *html, const Comparison *comparison);

/* section_plots.c. Pictures are read from `dir`; `edited` is from gallery_edited(). */
void section_plots(Html *html, const Atlas *atlas, const char *dir, const char *edited);

/* section_results.c */
void section_results(Html *html, const Summary *summary);
void section_trouble(Html *html, const Summary *summary);

/* section_comparison.c */
void section_comparison(Html *html, const Comparison *comparison);

/* section_origin.c */
void section_machines(Html *html, const Results *results);
void section_reproduce(Html *html, const Results *results, const char *const *command);
