#pragma once

/* What the user asked of a report: which plots, and at what size. */

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double width_pt;
    double height_pt; /* 0: as tall as its panels need */
    double font_pt;
    double png_pixels_per_pt;
    double svg_pixels_per_pt;
    bool bare; /* for print, where the document gives it a title and a caption */
} FigureSize;

typedef struct {
    GStrv plots; /* names from the table of plots; NULL for all */
    FigureSize size;
} ReportRequest;

/* Parses --plots and --size; either may be NULL. `comparison` tells which plots exist. Errors are
 * in G_OPTION_ERROR. */
ReportRequest *report_request_parse(const char *plots, const char *size, bool comparison,
                                    GError **error);
void report_request_free(ReportRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportRequest, report_request_free)

/* The size used when the user gives none. */
FigureSize figure_size_default(void);
