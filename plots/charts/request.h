#pragma once

#include "plots/draw/figure_size.h"

/* What the user asked of a report: which plots, and at what size. */

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GStrv plots; /* names from the table of plots; NULL for all */
    FigureSize size;
    /* This is told of each plot that is crowded at that size. It may be NULL. */
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
} ReportRequest;
