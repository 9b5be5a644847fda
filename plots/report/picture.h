/* Puts a panel that gnuplot drew into the page, so that its series can be filtered and its marks
 * read. */
#pragma once

#include "plots/report/html.h"

/* `svg` is one of the figure's pages, at that size. Only known elements and attributes are copied
 * from it, and its legend is cut off, since the page has one for all the panels. */
void picture_add(Html *html, const Figure *figure, guint panel, const char *svg, bool wide);

/* Appends a `data-o` attribute for the panel's series. */
void picture_add_origins(Html *html, const Panel *panel);
