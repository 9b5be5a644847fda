#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double width_pt;
    double height_pt; /* 0: as tall as its panels need */
    double font_pt;
    double png_pixels_per_pt;
    double svg_pixels_per_pt;
    bool bare;  /* for print, where the document gives it a title and a caption */
    bool paged; /* each panel is a page of this size, without its heading */
} FigureSize;

FigureSize figure_size_default(void);
/* These give each panel a page: as wide as a paper's column, or as a screen. */
FigureSize figure_size_of_pages(bool wide);
/* A NULL text gives the default size. Errors are in G_OPTION_ERROR. */
bool figure_size_parse(const char *text, FigureSize *size, GError **error);
