#pragma once

/* A Layout says where the parts of a figure go. Lengths are in points. */

#include "plots/draw/figure.h"

typedef struct {
    char *label;
    guint32 rgb;
    int point_type; /* -1 for none */
    guint slot;     /* counted along the lines of the legend; a long label takes several */
    guint dash;     /* 1 is solid */
} LegendEntry;

typedef struct {
    double width, height;
    GStrv title_lines, fixed_lines;
    GArray *legend; /* of LegendEntry */
    guint legend_columns;
    guint columns;
    guint collector_width, variant_width; /* of the rows' labels, in characters */
    guint panel_width;                    /* in characters of a panel's detail */
    /* These are the margins of the grid, then those of the plotting area in each cell. */
    double top, left, bottom;
    double cell_top, cell_left, cell_right, cell_bottom;
    bool fits; /* false where the panels are too many, or too small to read */
} Layout;

Layout *layout_new(const Figure *figure, const FigureSize *size);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)
