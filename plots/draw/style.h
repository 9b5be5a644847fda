#pragma once

/* A Style is a collector's colour and marker. Both follow from its name, so they are the same in
 * every report, and change only where two collectors of one report would look alike. */

#include <glib.h>

enum { STYLE_COLOURS = 10, STYLE_MARKERS = 13 };

typedef struct {
    guint colour, marker;
} Style;

/* This grey cross, which no collector has, marks values quoted from a publication. */
extern const Style STYLE_QUOTED;

typedef struct Styles Styles;

/* `names` holds strings, in any order and with repeats. */
Styles *styles_new(const GPtrArray *names);
void styles_free(Styles *styles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Styles, styles_free)

Style styles_get(const Styles *styles, const char *name);

guint32 style_rgb(Style style);
int style_gnuplot_point(Style style);
/* Returns the marker as an inline SVG element. */
char *style_svg(Style style);
