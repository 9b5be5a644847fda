#include "plots/draw/figure.h"

#include <string.h>

const char *const FACET_NAMES[FACET_COUNT] = {"collector", "workload", "structure",
                                              "threads",   "heap",     "machine"};

Series *series_new(const char *collector, Style style) {
    Series *series = g_new0(Series, 1);
    series->collector = g_strdup(collector);
    series->style = style;
    series->points = g_array_new(FALSE, FALSE, sizeof(Point));
    series->origins = g_array_new(FALSE, FALSE, sizeof(Origin));
    return series;
}

void series_free(Series *series) {
    g_free(series->collector);
    g_free(series->variant);
    g_free(series->shown);
    g_array_unref(series->points);
    g_array_unref(series->origins);
    g_free(series);
}

const Origin *series_origin(const Series *series, guint point) {
    return series->origins->len
               ? &g_array_index(series->origins, Origin, MIN(point, series->origins->len - 1))
               : NULL;
}

int series_compare(const Series *a, const Series *b) {
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    int order =
        a->quoted != b->quoted ? a->quoted - b->quoted : strverscmp(a->collector, b->collector);
    return order ? order : (int)a->variant_order - (int)b->variant_order;
}

static void panel_free(Panel *panel) {
    g_free(panel->title);
    g_free(panel->detail);
    g_ptr_array_unref(panel->series);
    g_free(panel);
}

Figure *figure_new(const char *name, const char *title, const char *fixed, Shape shape, PlotAxis x,
                   PlotAxis y) {
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.name = g_strdup(name),
                       .title = g_strdup(title),
                       .fixed = g_strdup(fixed),
                       .shape = shape,
                       .x = x,
                       .y = y,
                       .panels = g_ptr_array_new_with_free_func((GDestroyNotify)panel_free),
                       .pens = g_ptr_array_new()};
    return figure;
}

void figure_free(Figure *figure) {
    g_free(figure->name);
    g_free(figure->title);
    g_free(figure->fixed);
    g_ptr_array_unref(figure->panels);
    g_ptr_array_unref(figure->pens);
    g_clear_pointer(&figure->column_pdf, g_bytes_unref);
    g_clear_pointer(&figure->narrow_svgs, g_ptr_array_unref);
    g_free(figure->wide_svg);
    g_free(figure);
}

/* Returns the index of the series' pen or, if it has none yet, where that belongs. */
guint figure_pen_of(const Figure *figure, const Series *series) {
    guint pen = 0;
    while (pen < figure->pens->len && series_compare(figure->pens->pdata[pen], series) < 0)
        pen++;
    return pen;
}

void figure_add_panel(Figure *figure, const Panel *panel) {
    GPtrArray *series = g_ptr_array_ref(panel->series);
    Panel copy = {g_strdup(panel->title), g_strdup(panel->detail), series, panel->family};
    g_ptr_array_add(figure->panels, g_memdup2(&copy, sizeof copy));
    for (guint i = 0; i < series->len; i++) {
        guint pen = figure_pen_of(figure, series->pdata[i]);
        if (pen == figure->pens->len || series_compare(figure->pens->pdata[pen], series->pdata[i]))
            g_ptr_array_insert(figure->pens, (gint)pen, series->pdata[i]);
    }
}
