#include "plots/draw/gnuplot.h"
#include "plots/report/picture.h"
#include "plots/report/sections.h"

#include <string.h>

/* These are the dashes of frame.gp. */
static const char *const DASHES[] = {"none", "4 4", "1 3", "7 3 1 3", "11 4", "4 3 1 3 1 3"};

static void add_legend(Html *html, const Figure *figure) {
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    html_add(html, "<p class=\"legend\">");
    for (guint i = 0; i < figure->pens->len; i++) {
        const Series *pen = figure->pens->pdata[i];
        g_ptr_array_set_size(variants, (gint)MAX(variants->len, pen->variant_order + 1));
        variants->pdata[pen->variant_order] = pen->variant;
        if (i && g_str_equal(pen->collector, ((Series *)figure->pens->pdata[i - 1])->collector))
            continue;
        const Origin *origin = series_origin(pen, 0);
        Origin only_name = {{[FACET_GC] = origin ? origin->facets[FACET_GC] : NULL}, NULL};
        g_autofree char *marker = style_svg(pen->style);
        g_string_append_printf(html->out, "<span class=\"gc\" data-o=\"%u\">%s<span>",
                               facets_number(html->facets, &only_name), marker);
        (only_name.facets[FACET_GC] ? html_settings : html_prose)(html, pen->collector);
        html_add(html, "</span></span>");
    }
    for (guint i = 0; !shape_has_rows(figure->shape) && i < variants->len; i++)
        if (variants->pdata[i])
            html_add(html,
                     "<span><svg class=\"dash\" viewBox=\"0 0 30 4\"><path d=\"M0 2h30\" "
                     "stroke-dasharray=\"%s\"/></svg> %s</span>",
                     DASHES[i % G_N_ELEMENTS(DASHES)], (const char *)variants->pdata[i]);
    html_add(html, "</p>");
}

/* A user's own command or log may have any word in its name, which is then no term of ours. */
static void add_settings(Html *html, const ChartSet *set, const char *text) {
    (subjects_are_workloads(set->summary) ? html_settings : html_prose)(html, text);
}

static void add_panels(Html *html, const ChartSet *set, const Figure *figure) {
    html_add(html, "<div class=\"panels of-%u\">", MIN(figure->panels->len, 3));
    for (guint p = 0; p < figure->panels->len; p++) {
        const Panel *panel = figure->panels->pdata[p];
        html_add(html, "<div class=\"panel\"");
        picture_add_origins(html, panel);
        html_add(html, "><p><b>");
        add_settings(html, set, panel->title);
        html_add(html, "</b> ");
        add_settings(html, set, panel->detail);
        html_add(html, "</p>");
        picture_add(html, figure, p, figure->narrow_svgs->pdata[p], false);
        if (figure->wide_svg)
            picture_add(html, figure, p, figure->wide_svg, true);
        g_string_append(html->out, "</div>\n");
    }
    html_add(html, "</div>");
}

static void add_downloads(Html *html, const Figure *figure, const char *dir) {
    html_add(html, "<p class=\"downloads\">Save as");
    for (const char *const *suffix = FIGURE_SUFFIXES; *suffix; suffix++) {
        g_autofree char *name = g_strjoin(".", figure->name, *suffix, NULL),
                        *path = g_build_filename(dir, name, NULL);
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
        g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
        g_autofree char *format = g_ascii_strup(*suffix, -1);
        if (bytes)
            html_download(html, name, g_str_equal(*suffix, "gp") ? "gnuplot script" : format,
                          bytes);
    }
    g_autofree char *name = g_strconcat(figure->name, "-column.pdf", NULL);
    if (figure->column_pdf)
        html_download(html, name,
                      figure->panels->len > 1 ? "PDF for a paper's column, a page for each panel"
                                              : "PDF for a paper's column",
                      figure->column_pdf);
    html_add(html, "</p>");
}

/* A caption has the settings in its first sentence, where there are any. */
static void add_caption(Html *html, const Chart *chart, const Figure *figure) {
    const char *end = chart->plot->compose ? NULL : strstr(figure->fixed, ". ");
    g_autofree char *settings = g_strndup(figure->fixed, end ? (gsize)(end - figure->fixed) : 0);
    html_add(html, "<figcaption>");
    add_settings(html, chart->set, settings);
    html_prose(html, end ?: figure->fixed);
    html_add(html, "</figcaption>");
}

static void add_figure(Html *html, const Chart *chart, const Figure *figure, const char *dir) {
    html_add(html, "<figure>");
    add_caption(html, chart, figure);
    if (figure->narrow_svgs) {
        if (!shape_has_rows(figure->shape))
            add_legend(html, figure);
        add_panels(html, chart->set, figure);
    } else {
        html_add(html, "<p class=\"problem\">gnuplot is missing, or could not draw this.</p>");
    }
    add_downloads(html, figure, dir);
    g_string_append(html->out, "</figure>\n");
}

static void add_chart(Html *html, const Chart *chart, const char *dir) {
    for (guint i = 0; i < chart->figures->len; i++)
        add_figure(html, chart, chart->figures->pdata[i], dir);
    for (guint i = 0; i < chart->notes->len; i++)
        html_add(html, "<p class=\"aside\">%s</p>", (const char *)chart->notes->pdata[i]);
}

/* The overview leads the page. Logs have none, and their pauses over time take its place. */
static const Chart *find_lead(const ChartSet *set) {
    const char *name =
        !set->comparison && subjects_are_logs(set->summary) ? "timeline" : "overview";
    for (guint i = 0; i < set->charts->len; i++) {
        const Chart *chart = set->charts->pdata[i];
        if (chart->figures->len && g_str_equal(chart->name, name))
            return chart;
    }
    return NULL;
}

void section_lead(Html *html, const ChartSet *set, const char *dir) {
    const Chart *chart = find_lead(set);
    if (!chart)
        return;
    html_add(html, "<h3 id=\"plot-%s\">%s</h3>", chart->name, chart->title);
    add_chart(html, chart, dir);
}

/* The first sentence of what a plot is about is in its folded line, and the rest inside. */
static void add_folded(Html *html, const Chart *chart, const char *dir, bool explains) {
    const char *about = explains && chart->plot->about ? chart->plot->about : "",
               *end = strstr(about, ". ");
    g_autofree char *id = g_strconcat("plot-", chart->name, NULL),
                    *first = end ? g_strndup(about, (gsize)(end + 1 - about)) : g_strdup(about);
    html_fold(html, id, chart->title, first);
    if (end) {
        html_add(html, "<p>");
        html_prose(html, end + 2);
        html_add(html, "</p>");
    }
    add_chart(html, chart, dir);
    html_fold_end(html);
}

static void add_undrawn(Html *html, const GPtrArray *charts) {
    bool any = false;
    for (guint i = 0; i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (chart->figures->len)
            continue;
        if (!any) {
            html_fold(html, "not-drawn", "Not drawn",
                      "The figures for which these results have no data, and what each needs.");
            html_add(html, "<ul class=\"undrawn\">");
        }
        any = true;
        html_add(html, "<li><b>%s.</b>", chart->title);
        for (guint n = 0; n < chart->notes->len; n++)
            html_add(html, " %s", (const char *)chart->notes->pdata[n]);
    }
    if (any) {
        html_add(html, "</ul>");
        html_fold_end(html);
    }
}

void section_charts(Html *html, const ChartSet *set, const char *dir, bool paper) {
    const Plot *explained = NULL;
    const Chart *lead = find_lead(set);
    for (guint i = 0; i < set->charts->len; i++) {
        const Chart *chart = set->charts->pdata[i];
        if (chart->figures->len && chart->plot->paper == paper && chart != lead) {
            add_folded(html, chart, dir, chart->plot != explained);
            explained = chart->plot;
        }
    }
}

void section_plots(Html *html, const ChartSet *set, const char *dir, const char *edited) {
    html_section(html, "plots", "Figures");
    if (edited)
        html_add(html, "<p class=\"aside\">Figures that you had changed are in plots/%s.</p>",
                 edited);
    section_charts(html, set, dir, false);
    add_undrawn(html, set->charts);
}
