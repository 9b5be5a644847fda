#pragma once

#include "plots/draw/figure_size.h"

/* What the user asked of a report: which plots, and at what size. */

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GStrv plots; /* names from the table of plots; NULL for all */
    FigureSize size;
} ReportRequest;
