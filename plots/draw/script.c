#include "plots/draw/script.h"

#include "plots/draw/label.h"
#include "plots/draw/layout.h"
#include "plots/draw/resource.h"
#include "results/base/text.h"

#include <math.h>

static const char *const SHAPE_SCRIPTS[] = {
    [SHAPE_CURVES] = "draw/scripts/curves.gp",     [SHAPE_PROFILES] = "draw/scripts/profiles.gp",
    [SHAPE_BARS] = "draw/scripts/bars.gp",         [SHAPE_SPLITS] = "draw/scripts/splits.gp",
    [SHAPE_RATIOS] = "draw/scripts/ratios.gp",     [SHAPE_DOTS] = "draw/scripts/dots.gp",
    [SHAPE_EVENTS] = "draw/scripts/events.gp",     [SHAPE_SCATTER] = "draw/scripts/scatter.gp",
    [SHAPE_FRONTIER] = "draw/scripts/frontier.gp",
};

static const char *const SCALE_NAMES[] = {
    [SCALE_LINEAR] = "linear",         [SCALE_LOG] = "log",
    [SCALE_COUNT] = "count",           [SCALE_SHARE] = "share",
    [SCALE_PERCENTILE] = "percentile", [SCALE_SIGNED] = "signed",
};

/* A List builds a gnuplot array. gnuplot has no empty arrays, so each ends in a spare 0. */
typedef struct {
    const char *name;
    GString *items;
    guint length;
} List;

static List list_new(const char *name) {
    return (List){name, g_string_new(NULL), 0};
}

static void list_add_number(List *list, double number) {
    g_string_append_printf(list->items, "%.9g, ", number);
    list->length++;
}

static void list_add_text(List *list, const char *text, guint width) {
    g_autofree char *shortened = label_shorten(text ? text : "", width);
    label_append_gnuplot(list->items, shortened);
    g_string_append(list->items, ", ");
    list->length++;
}

static void list_add_colour(List *list, guint32 rgb) {
    g_string_append_printf(list->items, "0x%06x, ", rgb);
    list->length++;
}

static void lists_finish(GString *out, List *const *lists) {
    for (; *lists; lists++) {
        g_autofree char *items = g_string_free((*lists)->items, FALSE);
        g_string_append_printf(out, "array %s[%u] = [%s0]\n", (*lists)->name, (*lists)->length + 1,
                               items);
    }
}

void script_set_text(GString *out, const char *variable, const char *text) {
    g_string_append_printf(out, "%s = ", variable);
    label_append_gnuplot(out, text ? text : "");
    g_string_append_c(out, '\n');
}

static void set_lines(GString *out, const char *variable, GStrv lines) {
    List list = list_new(variable);
    for (; *lines; lines++)
        list_add_text(&list, *lines, G_MAXINT);
    lists_finish(out, (List *[]){&list, NULL});
}

static void append_frame(GString *out, const Layout *layout, const FigureSize *size) {
    g_string_append_printf(
        out,
        "\n# Sizes in points: the figure, the margins of its grid, and those of each cell.\n"
        "width = %.2f; height = %.2f; font_size = %.2f; columns = %u; legend_columns = %u\n"
        "top = %.1f; left = %.1f; bottom = %.1f\n"
        "cell_top = %.1f; cell_left = %.1f; cell_right = %.1f; cell_bottom = %.1f\n"
        "png_pixels_per_point = %.6f; svg_pixels_per_point = %.6f; paged = %d\n",
        layout->width, layout->height, size->font_pt, layout->columns, layout->legend_columns,
        layout->top, layout->left, layout->bottom, layout->cell_top, layout->cell_left,
        layout->cell_right, layout->cell_bottom, size->png_pixels_per_pt, size->svg_pixels_per_pt,
        size->paged);
}

static void append_axes(GString *out, const Figure *figure) {
    bool rows = shape_has_rows(figure->shape);
    const PlotAxis *x = rows ? &figure->y : &figure->x;
    g_string_append(out, "\n# A scale is linear, signed, log, count, share or percentile.\n");
    script_set_text(out, "x_label", x->label);
    script_set_text(out, "x_scale", SCALE_NAMES[x->scale]);
    script_set_text(out, "x_unit", x->unit);
    script_set_text(out, "y_label", rows ? NULL : figure->y.label);
    script_set_text(out, "y_scale", rows ? "rows" : SCALE_NAMES[figure->y.scale]);
    script_set_text(out, "y_unit", figure->y.unit);
}

static void append_legend(GString *out, const Layout *layout) {
    List label = list_new("legend_label"), colour = list_new("legend_colour");
    List point = list_new("legend_point"), dash = list_new("legend_dash");
    List slot = list_new("legend_slot");
    for (guint i = 0; i < layout->legend->len; i++) {
        const LegendEntry *entry = &g_array_index(layout->legend, LegendEntry, i);
        list_add_text(&label, entry->label, G_MAXINT);
        list_add_colour(&colour, entry->rgb);
        list_add_number(&point, entry->point_type);
        list_add_number(&dash, entry->dash);
        list_add_number(&slot, entry->slot);
    }
    g_string_append(out, "\n# Every array ends in a spare 0.\n");
    lists_finish(out, (List *[]){&label, &colour, &point, &dash, &slot, NULL});
}

static void append_pens(GString *out, const Figure *figure, const Layout *layout, bool paged) {
    List colour = list_new("pen_colour"), point = list_new("pen_point");
    List dash = list_new("pen_dash"), name = list_new("pen_name");
    List label = list_new("row_label"), variant = list_new("row_variant");
    const char *previous = NULL;
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        list_add_colour(&colour, style_rgb(pen->style));
        list_add_number(&point, style_gnuplot_point(pen->style));
        list_add_number(&dash, pen->variant_order + 1);
        list_add_text(&name, pen->collector, G_MAXINT);
        if (shape_has_rows(figure->shape)) {
            list_add_text(&label,
                          paged || g_strcmp0(previous, pen->collector) ? pen->collector : "",
                          layout->collector_width);
            list_add_text(&variant, pen->variant, layout->variant_width);
        }
        previous = pen->collector;
    }
    g_string_append(out, "\n# A pen draws one row, or one curve in each panel.\n");
    lists_finish(out, (List *[]){&name, &colour, &point, &dash, &label, &variant, NULL});
}

/* An Extent is the range of an axis's values. It ignores those up to 0, unless it is signed. */
typedef struct {
    double least, most;
    bool is_signed;
} Extent;

static Extent empty_extent(const PlotAxis *axis) {
    return (Extent){NAN, NAN, axis->scale == SCALE_SIGNED};
}

static void extend(Extent *extent, double value) {
    if (value > 0 || extent->is_signed) {
        extent->least = fmin(extent->least, value);
        extent->most = fmax(extent->most, value);
    }
}

/* A wide interval would squeeze the medians into a corner, so the axis follows it only so far. */
static void panel_extents(const Figure *figure, const Panel *panel, Extent *x, Extent *y) {
    double reach = figure->y.scale == SCALE_LOG ? 3 : 1.6;
    Extent bounds = {NAN, NAN, false};
    *x = empty_extent(&figure->x);
    *y = empty_extent(&figure->y);
    for (guint s = 0; s < panel->series->len; s++) {
        const GArray *points = ((Series *)panel->series->pdata[s])->points;
        for (guint i = 0; i < points->len; i++) {
            const Point *point = &g_array_index(points, Point, i);
            extend(x, point->x);
            extend(y, point->y);
            extend(&bounds, point->low);
            extend(&bounds, point->high);
        }
    }
    if (isnan(bounds.least))
        return;
    Extent medians = *y;
    extend(y, fmax(bounds.least, medians.least / reach));
    extend(y, fmin(bounds.most, medians.most * reach));
}

/* Panels with the same `family` number share their ranges. */
static void shared_extents(const Figure *figure, const Panel *panel, Extent *x, Extent *y) {
    *x = empty_extent(&figure->x);
    *y = empty_extent(&figure->y);
    for (guint p = 0; p < figure->panels->len; p++) {
        const Panel *other = figure->panels->pdata[p];
        if (other->family != panel->family)
            continue;
        Extent other_x, other_y;
        panel_extents(figure, other, &other_x, &other_y);
        extend(x, other_x.least);
        extend(x, other_x.most);
        extend(y, other_y.least);
        extend(y, other_y.most);
    }
}

static void list_add_extent(List *least, List *most, Extent extent) {
    list_add_number(least, isnan(extent.least) ? 1 : extent.least);
    list_add_number(most, isnan(extent.most) ? 1 : extent.most);
}

static void append_extents(GString *out, const Figure *figure) {
    List x_least = list_new("x_least"), x_most = list_new("x_most");
    List y_least = list_new("y_least"), y_most = list_new("y_most");
    for (guint p = 0; p < figure->panels->len; p++) {
        Extent x, y;
        shared_extents(figure, figure->panels->pdata[p], &x, &y);
        list_add_extent(&x_least, &x_most, shape_has_rows(figure->shape) ? y : x);
        list_add_extent(&y_least, &y_most, y);
    }
    lists_finish(out, (List *[]){&x_least, &x_most, &y_least, &y_most, NULL});
}

static void append_panels(GString *out, const Figure *figure, const Layout *layout, bool paged) {
    List title = list_new("panel_title"), detail = list_new("detail_line");
    List first_detail = list_new("first_detail"), first_series = list_new("first_series");
    List pen = list_new("series_pen");
    for (guint p = 0; p < figure->panels->len; p++) {
        const Panel *panel = figure->panels->pdata[p];
        list_add_text(&title, paged ? "" : panel->title, layout->panel_width * 3 / 4);
        list_add_number(&first_detail, detail.length + 1);
        g_auto(GStrv) lines = label_wrap(paged ? "" : panel->detail, layout->panel_width);
        for (GStrv line = lines; *line; line++)
            list_add_text(&detail, *line, G_MAXINT);
        list_add_number(&first_series, pen.length + 1);
        for (guint s = 0; s < panel->series->len; s++)
            list_add_number(&pen, figure_pen_of(figure, panel->series->pdata[s]) + 1);
    }
    list_add_number(&first_detail, detail.length + 1);
    list_add_number(&first_series, pen.length + 1);
    g_string_append(out, "\n# The panels, and the extent of their data.\n");
    lists_finish(out, (List *[]){&title, &detail, &first_detail, &first_series, &pen, NULL});
    append_extents(out, figure);
}

char *script_gnuplot(const Figure *figure, const FigureSize *size) {
    g_autoptr(Layout) layout = layout_new(figure, size);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "# To redraw the SVG, PNG and PDF, run in this folder: gnuplot %s.gp\n\n"
                           "set encoding utf8\n",
                           figure->name);
    script_set_text(out, "name", figure->name);
    set_lines(out, "title_line", layout->title_lines);
    set_lines(out, "fixed_line", layout->fixed_lines);
    append_axes(out, figure);
    append_frame(out, layout, size);
    append_legend(out, layout);
    append_pens(out, figure, layout, size->paged);
    append_panels(out, figure, layout, size->paged);
    if (shape_has_rows(figure->shape)) {
        g_string_append_c(out, '\n');
        resource_append(out, "draw/scripts/rows.gp");
    }
    const char *parts[] = {SHAPE_SCRIPTS[figure->shape], "draw/scripts/axes.gp",
                           "draw/scripts/terminal.gp", "draw/scripts/frame.gp"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_string_append_c(out, '\n');
        resource_append(out, parts[i]);
    }
    return g_string_free(out, FALSE);
}

static void append_text_cell(GString *out, const char *text) {
    g_autofree char *cell = text_csv_cell(text);
    g_string_append(out, cell);
}

static void append_cell(GString *out, double value) {
    if (isfinite(value))
        g_string_append_printf(out, "%.9g,", value);
    else
        g_string_append(out, "NaN,");
}

static void append_series(GString *out, const Figure *figure, const Panel *panel,
                          const Series *series) {
    g_autoptr(GString) labels = g_string_new(NULL);
    const char *texts[] = {series->shown, series->collector, series->variant, panel->title,
                           panel->detail};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        append_text_cell(labels, texts[i] ? texts[i] : "");
        g_string_append_c(labels, ',');
    }
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = &g_array_index(series->points, Point, i);
        append_cell(out,
                    shape_has_rows(figure->shape) ? figure_pen_of(figure, series) + 1.0 : point->x);
        append_cell(out, point->y);
        append_cell(out, point->low);
        append_cell(out, point->high);
        g_string_append(out, labels->str);
        const Origin *origin = series_origin(series, i);
        for (Facet facet = FACET_WORKLOAD; facet <= FACET_COUNT; facet++) {
            append_text_cell(out, (!origin               ? NULL
                                   : facet < FACET_COUNT ? origin->facets[facet]
                                                         : origin->work)
                                      ?: "");
            g_string_append_c(out, facet < FACET_COUNT ? ',' : '\n');
        }
    }
}

static void append_heading(GString *out, const PlotAxis *axis) {
    g_autofree char *heading =
        axis->unit ? g_strdup_printf("%s (%s)", axis->label, axis->unit) : g_strdup(axis->label);
    append_text_cell(out, axis->scale == SCALE_PERCENTILE ? "1 / (1 - quantile)" : heading);
    g_string_append_c(out, ',');
}

/* Two empty lines end a data block (gnuplot's `index`), which is a panel of rows or one curve. */
char *script_data(const Figure *figure) {
    bool rows = shape_has_rows(figure->shape);
    GString *out = g_string_new(NULL);
    append_heading(out, rows ? &(PlotAxis){.label = "row"} : &figure->x);
    append_heading(out, &figure->y);
    g_string_append_printf(
        out,
        "%s,note,collector,variant,panel,settings,workload,structure,threads,heap,machine,work\n",
        figure->shape == SHAPE_SPLITS     ? "mutator,collector_part"
        : figure->shape == SHAPE_PROFILES ? "bound,marker"
        : figure->shape == SHAPE_FRONTIER ? "marker,level_line"
                                          : "low,high");
    for (guint p = 0; p < figure->panels->len; p++) {
        const Panel *panel = figure->panels->pdata[p];
        for (guint s = 0; s < panel->series->len; s++) {
            append_series(out, figure, panel, panel->series->pdata[s]);
            if (!rows || s + 1 == panel->series->len)
                g_string_append(out, "\n\n");
        }
    }
    return g_string_free(out, FALSE);
}
