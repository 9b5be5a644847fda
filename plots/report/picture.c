#include "plots/report/picture.h"

#include <math.h>
#include <string.h>

#include "plots/draw/label.h"
#include "plots/draw/layout.h"

static const char *const ELEMENTS[] = {"g", "path", "polygon", "use", "text", "tspan", NULL};
static const char *const ATTRIBUTES[] = {
    "d",         "points",       "transform",      "x",
    "y",         "color",        "fill",           "fill-opacity",
    "stroke",    "stroke-width", "stroke-opacity", "stroke-dasharray",
    "font-size", "font-weight",  "text-anchor",    NULL};
enum { MOST_DEPTH = 16 };

typedef struct {
    Html *html;
    const Figure *figure;
    const Panel *panel;
    const char *x_name, *y_name;
    guint groups;               /* how many of gnuplot's plots have begun */
    guint depth, skipped_depth; /* the second is that of an element that is being left out, or 0 */
    gsize starts[MOST_DEPTH],
        contents[MOST_DEPTH]; /* where each open element and its content begin */
    const Series *series;     /* the one that is being drawn, or NULL */
    guint series_depth;
    bool in_mark;
    guint next_point;
} Copy;

/* A collector without a heap limit stands in the panel of each heap, and is filtered with that. */
static guint number_in_panel(Html *html, const Panel *panel, Origin origin) {
    const char *heap = NULL;
    for (guint s = 0; !origin.facets[FACET_HEAP] && s < panel->series->len; s++) {
        const Series *other = panel->series->pdata[s];
        heap = heap
                   ?: other->origins->len == 1 ? series_origin(other, 0)->facets[FACET_HEAP]
                                               : NULL;
    }
    origin.facets[FACET_HEAP] = origin.facets[FACET_HEAP] ?: heap;
    return facets_number(html->facets, &origin);
}

static char *origins_attribute(Html *html, const Panel *panel, const Series *only) {
    GString *text = g_string_new(NULL);
    for (guint s = 0; s < panel->series->len; s++) {
        const Series *series = panel->series->pdata[s];
        for (guint i = 0; (!only || series == only) && i < series->origins->len; i++)
            g_string_append_printf(text, "%s%u", text->len ? " " : " data-o=\"",
                                   number_in_panel(html, panel, *series_origin(series, i)));
    }
    return g_string_free(g_string_append(text, text->len ? "\"" : ""), FALSE);
}

void picture_add_origins(Html *html, const Panel *panel) {
    g_autofree char *attribute = origins_attribute(html, panel, NULL);
    g_string_append(html->out, attribute);
}

/* Marks */

static char *axis_value(const PlotAxis *axis, double value) {
    if (axis->scale == SCALE_PERCENTILE)
        return g_strdup_printf("%.6g", 100 - 100 / value);
    return label_quantity(value, g_strcmp0(axis->unit, "s") == 0   ? UNIT_S
                                 : g_strcmp0(axis->unit, "B") == 0 ? UNIT_BYTES
                                 : axis->scale == SCALE_SHARE      ? UNIT_SHARE
                                                                   : UNIT_NUMBER);
}

/* A label such as "Peak RSS (MiB, less is better)" keeps its unit, and loses the advice. */
static char *axis_name(const PlotAxis *axis) {
    g_autoptr(GRegex) advice =
        g_regex_new(" \\((less|more) is \\w+\\)|, (less|more) is \\w+", 0, 0, NULL);
    return g_regex_replace_literal(advice, axis->label ?: "", -1, 0, "", 0, NULL) ?: g_strdup("");
}

static void append_value(GString *text, const char *name, const PlotAxis *axis, double value) {
    g_autofree char *number = axis_value(axis, value);
    g_string_append_printf(text, "\n%s: %s", name, number);
}

static char *describe_mark(const Copy *copy, guint index) {
    const Figure *figure = copy->figure;
    const Series *series = copy->series;
    const Point *point = &g_array_index(series->points, Point, index);
    const Origin *origin = series_origin(series, index);
    GString *text = g_string_new(series->collector);
    if (series->variant)
        g_string_append_printf(text, ", %s", series->variant);
    if (origin && origin->work)
        g_string_append_printf(text, "\n%s%s%s", origin->work,
                               origin->facets[FACET_HEAP] ? ", heap " : "",
                               origin->facets[FACET_HEAP] ?: "");
    if (!shape_has_rows(figure->shape))
        append_value(text, copy->x_name, &figure->x, point->x);
    append_value(text, copy->y_name, &figure->y, point->y);
    g_autofree char *low = axis_value(&figure->y, point->low),
                    *high = axis_value(&figure->y, point->high);
    if (shape_has_intervals(figure->shape) && point->low < point->high)
        g_string_append_printf(text, "\n95%% interval: %s to %s", low, high);
    else if (figure->shape == SHAPE_SPLITS && !isnan(point->low))
        g_string_append_printf(text, "\nMutator: %s; collector: %s", low, high);
    return g_string_free(text, FALSE);
}

/* This follows the columns that each shape's script draws its markers from. */
static bool has_marker(const Figure *figure, const Series *series, guint index) {
    const Point *point = &g_array_index(series->points, Point, index);
    double y = figure->shape == SHAPE_PROFILES ? point->high : point->y;
    return isfinite(y) && (y > 0 || figure->y.scale != SCALE_LOG) &&
           (shape_has_rows(figure->shape) || isfinite(point->x));
}

static void begin_mark(Copy *copy, const char *place) {
    const Series *series = copy->series;
    while (copy->next_point < series->points->len &&
           !has_marker(copy->figure, series, copy->next_point))
        copy->next_point++;
    g_string_append(copy->html->out, "<g class=\"m\"");
    if (copy->next_point == series->points->len) {
        g_string_append_c(copy->html->out, '>');
        return;
    }
    guint index = copy->next_point++;
    if (series->origins->len > 1)
        g_string_append_printf(
            copy->html->out, " data-o=\"%u\"",
            number_in_panel(copy->html, copy->panel, *series_origin(series, index)));
    g_autofree char *text = describe_mark(copy, index);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append(copy->html->out, "><title>");
    for (char **line = lines; *line; line++)
        html_add(copy->html, line == lines ? "%s" : "&#10;%s", *line);
    html_add(copy->html, "</title><circle r=\"2.2\" transform=\"%s\"/>", place);
}

/* Copying */

static const char *attribute(const char **names, const char **values, const char *name) {
    for (size_t i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return values[i];
    return "";
}

static void append_attribute(GString *out, const char *name, const char *value) {
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append_printf(out, " %s=\"%s\"", name, escaped);
}

static void append_attributes(Copy *copy, const char **names, const char **values) {
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *value = g_strdelimit(g_strdup(values[i]), "\t\n", ' ');
        char *to = value;
        for (const char *from = value; *from; from++)
            if (*from != ' ' || (to > value && to[-1] != ' ' && to[-1] != ','))
                *to++ = *from;
        *to = '\0';
        if (g_strv_contains(ATTRIBUTES, names[i]))
            append_attribute(copy->html->out, names[i], value);
        else if (g_str_has_suffix(names[i], "href") && g_str_has_prefix(value, "#gp"))
            append_attribute(copy->html->out, "href", value);
    }
}

/* Each part of a plot command goes through the panel's series in order, with a group for each. */
static void begin_series(Copy *copy) {
    guint index = copy->groups++ % copy->panel->series->len;
    copy->series = copy->panel->series->pdata[index];
    copy->series_depth = copy->depth;
    copy->next_point = 0;
    g_autofree char *origins = origins_attribute(copy->html, copy->panel, copy->series);
    g_string_append_printf(copy->html->out, " data-s=\"%u\"%s", index, origins);
}

static void open_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                         const char **names, const char **values, gpointer data,
                         GError **error G_GNUC_UNUSED) {
    Copy *copy = data;
    GString *out = copy->html->out;
    copy->depth++;
    if (copy->depth > 1 && !copy->skipped_depth &&
        (!g_strv_contains(ELEMENTS, name) || copy->depth >= MOST_DEPTH))
        copy->skipped_depth = copy->depth;
    if (copy->skipped_depth || copy->depth == 1)
        return;
    copy->starts[copy->depth] = out->len;
    /* A white marker only hides what lies behind the real one. gnuplot spells white in two ways. */
    static const char *const WHITE[] = {"rgb(255, 255, 255)", "#FFFFFF", NULL};
    copy->in_mark = g_str_equal(name, "use") && copy->series &&
                    !g_strv_contains(WHITE, attribute(names, values, "color"));
    if (copy->in_mark)
        begin_mark(copy, attribute(names, values, "transform"));
    g_string_append_printf(out, "<%s", name);
    append_attributes(copy, names, values);
    if (g_str_has_prefix(attribute(names, values, "id"), "gnuplot_plot"))
        begin_series(copy);
    g_string_append_c(out, '>');
    copy->contents[copy->depth] = out->len;
}

/* gnuplot writes many groups that hold nothing. */
static void close_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                          gpointer data, GError **error G_GNUC_UNUSED) {
    Copy *copy = data;
    GString *out = copy->html->out;
    guint depth = copy->depth--;
    if (depth == copy->series_depth)
        copy->series = NULL;
    if (copy->skipped_depth || depth == 1)
        copy->skipped_depth = copy->skipped_depth == depth ? 0 : copy->skipped_depth;
    else if (out->len == copy->contents[depth] && (g_str_equal(name, "g") || *name == 't'))
        g_string_truncate(out, copy->starts[depth]);
    else
        g_string_append_printf(out, "</%s>%s", name,
                               g_str_equal(name, "use") && copy->in_mark ? "</g>" : "");
}

static void copy_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data,
                      GError **error G_GNUC_UNUSED) {
    Copy *copy = data;
    g_autofree char *stripped = g_strstrip(g_strndup(text, length));
    if (!copy->skipped_depth && *g_markup_parse_context_get_element(context) == 't')
        html_add(copy->html, "%s", stripped);
}

void picture_add(Html *html, const Figure *figure, guint panel, const char *svg, bool wide) {
    static const GMarkupParser PARSER = {open_element, close_element, copy_text, NULL, NULL};
    FigureSize size = figure_size_of_pages(wide);
    g_autoptr(Layout) layout = layout_new(figure, &size);
    double scale = size.svg_pixels_per_pt,
           top = shape_has_rows(figure->shape) ? 0 : layout->top * scale;
    g_autofree char *x_name = axis_name(&figure->x), *y_name = axis_name(&figure->y);
    Copy copy = {.html = html,
                 .figure = figure,
                 .panel = figure->panels->pdata[panel],
                 .x_name = x_name,
                 .y_name = y_name};
    gsize start = html->out->len;
    html_add(
        html,
        "<svg class=\"plot %s\" role=\"group\" aria-label=\"%s\" viewBox=\"0 %.0f %.0f %.0f\">",
        wide ? "wide" : "narrow", figure->title, top, layout->width * scale,
        layout->height * scale - top);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&PARSER, 0, &copy, NULL);
    if (svg && g_markup_parse_context_parse(context, svg, -1, NULL) &&
        g_markup_parse_context_end_parse(context, NULL)) {
        g_string_append(html->out, "</svg>");
        return;
    }
    g_string_truncate(html->out, start);
    html_add(html, "<p class=\"problem\">gnuplot's picture could not be read.</p>");
}
