/* Reads the options that say what a report is to draw. */
#pragma once

#include "plots/charts/request.h"

/* Parses --plots and --size; either may be NULL. `comparison` tells which plots exist. Errors are
 * in G_OPTION_ERROR. */
ReportRequest *report_request_parse(const char *plots, const char *size, bool comparison,
                                    GError **error);
void report_request_free(ReportRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportRequest, report_request_free)
