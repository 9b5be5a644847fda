#include "plots/draw/layout.h"

#include "plots/draw/label.h"

#include <math.h>

/* These lengths are in units of the font's size. Widths allow for DejaVu Sans, the widest usual
 * sans-serif. The scripts in plots/draw/scripts/ use the same line heights. */
static const double CHARACTER = 0.58, CAPITAL = 0.72;
static const double TITLE_CHARACTER = 0.8;
static const double SMALL_CHARACTER = 0.52;
static const double LINE = 1.4;
static const double SMALL_LINE = 1.2;
static const double LEGEND_SAMPLE = 3.8;
static const double USUAL_LABEL = 11; /* characters */
static const double ROW = 1.35, LEAST_ROW = 1.0;
static const double CURVES_HEIGHT = 12, LEAST_CURVES_HEIGHT = 7.5;
static const double LEAST_CELL_WIDTH = 19;

/* A figure beyond these limits is too long to read as one. */
enum { MAX_PANELS = 21, MAX_ROWS = 160, MAX_COLUMNS = 3 };
static const guint32 GREY = 0x555555;

static guint characters(const char *text) {
    return text ? (guint)g_utf8_strlen(text, -1) : 0;
}

static double width_of(const char *text) {
    double width = characters(text) * CHARACTER;
    for (; *text; text++)
        width += g_ascii_isupper(*text) || *text == '=' ? CAPITAL - CHARACTER : 0;
    return width;
}

static guint divide_up(guint count, guint by) {
    return (count + by - 1) / by;
}

static void legend_entry_clear(gpointer entry) {
    g_free(((LegendEntry *)entry)->label);
}

static void add_variants_to_legend(Layout *layout, const Figure *figure, guint width) {
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        g_ptr_array_set_size(variants, (gint)MAX(variants->len, pen->variant_order + 1));
        variants->pdata[pen->variant_order] = pen->variant;
    }
    for (guint i = 0; i < variants->len; i++) {
        if (!variants->pdata[i])
            continue;
        /* In SVG, gnuplot keeps the dashes of one line for the next unless the colour changes. */
        LegendEntry entry = {label_shorten(variants->pdata[i], width), GREY + i % 2, -1, 0, i + 1};
        g_array_append_val(layout->legend, entry);
    }
}

/* Places the legend's entries in columns that fit the longest, and returns how many lines they
 * take. */
static guint assign_slots(Layout *layout, double room) {
    double longest = USUAL_LABEL;
    for (guint i = 0; i < layout->legend->len; i++) {
        LegendEntry *entry = &g_array_index(layout->legend, LegendEntry, i);
        longest = fmax(longest, characters(entry->label));
        entry->slot = i;
    }
    layout->legend_columns = (guint)fmax(room / (LEGEND_SAMPLE + longest * CHARACTER), 1);
    return divide_up(layout->legend->len, layout->legend_columns);
}

/* Returns the legend's height. */
static double place_legend(Layout *layout, const Figure *figure, double room) {
    guint width = (guint)fmax((room - LEGEND_SAMPLE) / CHARACTER, 1);
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        if (i && g_str_equal(pen->collector, ((Series *)figure->pens->pdata[i - 1])->collector))
            continue;
        LegendEntry entry = {label_shorten(pen->collector, width), style_rgb(pen->style),
                             style_gnuplot_point(pen->style), 0, 1};
        g_array_append_val(layout->legend, entry);
    }
    add_variants_to_legend(layout, figure, width);
    return assign_slots(layout, room) * LINE + 0.4;
}

/* Returns the labels' width. */
static double place_row_labels(Layout *layout, const Figure *figure, double room) {
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        layout->collector_width = MAX(layout->collector_width, characters(pen->collector));
        layout->variant_width = MAX(layout->variant_width, characters(pen->variant));
    }
    guint allowed = (guint)(0.5 * room / CHARACTER);
    if (layout->collector_width + layout->variant_width > allowed) {
        layout->variant_width = MIN(layout->variant_width, allowed / 2);
        layout->collector_width = MIN(layout->collector_width, allowed - layout->variant_width);
    }
    double widest = 0;
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        g_autofree char *label = label_shorten(pen->collector ?: "", layout->collector_width);
        widest = fmax(widest, width_of(label));
    }
    return widest + layout->variant_width * CHARACTER + (layout->variant_width ? 2 : 1.2);
}

static double tallest_heading(const Figure *figure, guint width) {
    double tallest = 0;
    for (guint i = 0; i < figure->panels->len; i++) {
        const Panel *panel = figure->panels->pdata[i];
        g_auto(GStrv) lines = label_wrap(panel->detail, width);
        tallest = fmax(tallest, (*panel->title ? LINE : 0) + g_strv_length(lines) * SMALL_LINE);
    }
    return tallest;
}

/* Returns the grid's preferred height or, with `least`, the smallest that is readable. */
static double grid_height(const Layout *layout, const Figure *figure, bool least, bool paged) {
    double wide = layout->columns < MAX_COLUMNS ? 1.5 : 1;
    double area = shape_has_rows(figure->shape)
                      ? MAX(figure->pens->len, 2) * (least ? LEAST_ROW : ROW)
                      : (least ? LEAST_CURVES_HEIGHT : CURVES_HEIGHT * wide);
    return (paged ? 1 : divide_up(figure->panels->len, layout->columns)) *
           (layout->cell_top + area + layout->cell_bottom);
}

static void place_grid(Layout *layout, const Figure *figure, double width) {
    bool rows = shape_has_rows(figure->shape);
    double room = width - layout->left;
    guint most = (guint)CLAMP(room / LEAST_CELL_WIDTH, 1, MAX_COLUMNS);
    layout->columns = divide_up(figure->panels->len, divide_up(figure->panels->len, most));
    if (figure->period > 1 && figure->period <= most)
        layout->columns = figure->period;
    layout->cell_left = rows ? 0.6 : 4.4;
    layout->cell_right = rows ? 5.8 : 1.8;
    layout->cell_bottom = 2;
    layout->bottom = 1.3;
    layout->panel_width =
        (guint)fmax((room / layout->columns - layout->cell_left - 0.5) / SMALL_CHARACTER, 8);
    layout->cell_top = tallest_heading(figure, layout->panel_width) + 0.7;
}

static void scale_to_points(Layout *layout, double font_pt) {
    double *lengths[] = {&layout->top,        &layout->left,      &layout->bottom,
                         &layout->cell_top,   &layout->cell_left, &layout->cell_right,
                         &layout->cell_bottom};
    for (gsize i = 0; i < G_N_ELEMENTS(lengths); i++)
        *lengths[i] *= font_pt;
}

Layout *layout_new(const Figure *figure, const FigureSize *size) {
    Layout *layout = g_new0(Layout, 1);
    double width = size->width_pt / size->font_pt, room = width - 1;
    bool rows = shape_has_rows(figure->shape);
    layout->legend = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    g_array_set_clear_func(layout->legend, legend_entry_clear);
    layout->legend_columns = 1;
    layout->title_lines =
        label_wrap(size->bare ? "" : figure->title, (guint)(room / TITLE_CHARACTER));
    layout->fixed_lines =
        label_wrap(size->bare ? "" : figure->fixed, (guint)(room / SMALL_CHARACTER));
    layout->top = 0.5 + g_strv_length(layout->title_lines) * LINE +
                  g_strv_length(layout->fixed_lines) * SMALL_LINE +
                  (rows ? 0.2 : place_legend(layout, figure, room));
    layout->left = rows ? place_row_labels(layout, figure, room) : 1.5;
    place_grid(layout, figure, width);
    if (size->paged) {
        layout->columns = 1;
        layout->cell_top = 0.7;
    }

    double frame = layout->top + layout->bottom;
    layout->width = size->width_pt;
    layout->height =
        size->height_pt > 0
            ? size->height_pt
            : ceil((frame + grid_height(layout, figure, false, size->paged)) * size->font_pt);
    guint lines = divide_up(figure->panels->len, layout->columns);
    layout->fits =
        figure->panels->len <= MAX_PANELS && lines <= MAX_PANELS / MAX_COLUMNS &&
        (!rows || lines == 1 || lines * figure->pens->len <= MAX_ROWS) &&
        (frame + grid_height(layout, figure, true, size->paged)) * size->font_pt <= layout->height;
    scale_to_points(layout, size->font_pt);
    return layout;
}

void layout_free(Layout *layout) {
    g_strfreev(layout->title_lines);
    g_strfreev(layout->fixed_lines);
    g_array_unref(layout->legend);
    g_free(layout);
}
