#pragma once

/* A figure is a grid of panels, each holding series of points. Nothing here knows of trials. */

#include "plots/draw/figure_size.h"
#include "plots/draw/style.h"

/* Each shape is drawn by the script of that name in plots/draw/scripts/. */
typedef enum {
    SHAPE_CURVES,   /* medians joined by lines, with intervals from low to high */
    SHAPE_PROFILES, /* dense lines; low is a dotted bound, and high is y where a marker goes */
    SHAPE_EVENTS,   /* a marker for each point, on a stem in a dashed series */
    SHAPE_SCATTER,  /* a marker for each point, and no more */
    SHAPE_FRONTIER, /* a marker at low with its note, grey steps, and a dashed line at high */
    SHAPE_BARS,     /* a row for each series, its value in y, with an interval */
    SHAPE_SPLITS,   /* likewise, with the part up to low solid and the rest hollow */
    SHAPE_DOTS,     /* likewise, as a dot */
    SHAPE_RATIOS,   /* likewise, as a dot about 1 */
} Shape;

typedef enum {
    SCALE_LINEAR, /* from zero */
    SCALE_LOG,
    SCALE_SIGNED,     /* linear, over whatever the data span */
    SCALE_COUNT,      /* whole numbers, from one */
    SCALE_SHARE,      /* 0 to 1 */
    SCALE_PERCENTILE, /* 1 / (1 - quantile) */
} Scale;

typedef struct {
    const char *label;
    Scale scale;
    const char *unit; /* "s" puts units on the ticks; otherwise NULL */
} PlotAxis;

/* An unknown value is NAN. */
typedef struct {
    double x, y, low, high;
} Point;

/* An Origin says what a point was measured on. Its texts are interned, and NULL where they don't
 * apply. */
typedef enum {
    FACET_GC,
    FACET_WORKLOAD,
    FACET_STRUCTURE,
    FACET_THREADS,
    FACET_HEAP,
    FACET_MACHINE,
    FACET_COUNT
} Facet;
extern const char *const FACET_NAMES[FACET_COUNT];
typedef struct {
    const char *facets[FACET_COUNT];
    const char *work; /* in words, with whatever else tells it from others */
} Origin;

typedef struct {
    char *collector;
    Style style;
    char *variant; /* tells apart series of one collector, such as machines; or NULL */
    guint variant_order;
    guint place; /* rows are in this order, and then in that of their names */
    bool quoted; /* taken from a publication; sorts after the measured series */
    char *shown; /* the value of a row as text, or why it has none; the source of a curve */
    GArray *points;
    GArray *origins; /* Origin: none, one for all the points, or one for each */
} Series;

typedef struct {
    char *title, *detail;
    GPtrArray *series;
    guint family; /* panels with the same number share their axis ranges */
} Panel;

typedef struct {
    char *name; /* of its files */
    char *title;
    char *fixed; /* what all panels share, and how to read the marks */
    Shape shape;
    PlotAxis x, y;
    GPtrArray *panels;
    guint period; /* the panels' structures repeat after this many, a good row length; or 0 */
    /* A pen is a row or a curve's style. This has a series for each collector and variant. */
    GPtrArray *pens;
    /* gnuplot_draw_pages() sets these: a PDF with a page for each panel, and each panel as SVG. */
    GBytes *column_pdf;
    GPtrArray *narrow_svgs;
    char *wide_svg; /* only where there is one panel */
} Figure;

Series *series_new(const char *collector, Style style);
void series_free(Series *series);
/* Returns NULL for a series that is of no configuration. */
const Origin *series_origin(const Series *series, guint point);
int series_compare(const Series *a, const Series *b);

Figure *figure_new(const char *name, const char *title, const char *fixed, Shape shape, PlotAxis x,
                   PlotAxis y);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

/* Copies the panel, with a reference to its series. */
void figure_add_panel(Figure *figure, const Panel *panel);
guint figure_pen_of(const Figure *figure, const Series *series);

static inline bool shape_has_intervals(Shape shape) {
    return shape != SHAPE_PROFILES && shape != SHAPE_EVENTS && shape != SHAPE_SPLITS &&
           shape != SHAPE_SCATTER && shape != SHAPE_FRONTIER;
}

static inline bool shape_has_rows(Shape shape) {
    return shape >= SHAPE_BARS;
}
