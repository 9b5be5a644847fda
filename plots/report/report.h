#pragma once

/* Writes DIR/report.html and DIR/plots/, making DIR if need be. Prints nothing. */

#include "plots/report/request.h"
#include "results/analysis/comparison.h"

/* `request` may be NULL: every plot, at the usual size. `command` is the argv, without the program,
 * that asked for a filtered report or a comparison, to be quoted in the page; or NULL.
 *
 * Both return the path of the page. Where gnuplot is missing or fails they still write the page,
 * with its tables, and return NULL with an error that says so. */
char *report_write(const Summary *summary, const ReportRequest *request, const char *const *command,
                   const char *dir, GError **error);
char *report_write_comparison(const Comparison *comparison, const ReportRequest *request,
                              const char *const *command, const char *dir, GError **error);
