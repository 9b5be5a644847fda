#include "plots/draw/gnuplot.h"
#include "plots/report/sections.h"

/* As an image, an SVG can't run anything or clash with the ids of another. */
static void add_figure(Html *html, const Figure *figure, bool bare, const char *dir) {
    g_autofree char *path = g_strdup_printf("%s/%s.svg", dir, figure->name);
    g_autofree char *svg = NULL;
    gsize length;
    html_add(html, "<figure>");
    if (g_file_get_contents(path, &svg, &length, NULL)) {
        g_autofree char *encoded = g_base64_encode((const guchar *)svg, length);
        html_add(html, "<div class=\"picture\" tabindex=\"0\"><img alt=\"%s. %s\" ", figure->title,
                 figure->fixed);
        g_string_append_printf(html->out, "src=\"data:image/svg+xml;base64,%s\"></div>", encoded);
    } else {
        html_add(html, "<p class=\"problem\">gnuplot is missing, or could not draw this.</p>");
    }
    html_add(html, "<figcaption>");
    if (bare)
        html_add(html, "<p>%s: %s</p>", figure->title, figure->fixed);
    html_add(html, "<code>plots/%s</code>", figure->name);
    for (const char *const *suffix = FIGURE_SUFFIXES; *suffix; suffix++)
        html_add(html, " <a href=\"plots/%s.%s\">%s</a>", figure->name, *suffix, *suffix);
    g_string_append(html->out, "</figcaption></figure>\n");
}

/* Later figures of a plot are folded, so that the page can be skimmed. */
static void add_chart(Html *html, const Chart *chart, const char *dir, bool explain) {
    html_add(html, "<h3 id=\"plot-%s\">%s</h3>", chart->name, chart->title);
    if (explain && chart->plot->about)
        html_add(html, "<p>%s</p>", chart->plot->about);
    bool bare = chart->set->request->size.bare;
    add_figure(html, chart->figures->pdata[0], bare, dir);
    for (guint i = 1; i < chart->figures->len; i++) {
        const Figure *figure = chart->figures->pdata[i];
        html_add(html, "<details><summary>%s</summary>", figure->name);
        add_figure(html, figure, bare, dir);
        html_add(html, "</details>");
    }
    for (guint i = 0; i < chart->notes->len; i++)
        html_add(html, "<p class=\"aside\">%s</p>", (const char *)chart->notes->pdata[i]);
}

static void add_undrawn(Html *html, const GPtrArray *charts) {
    bool any = false;
    for (guint i = 0; i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (chart->figures->len)
            continue;
        if (!any)
            html_add(html, "<h3>Not drawn</h3><ul class=\"undrawn\">");
        any = true;
        html_add(html, "<li><b>%s.</b>", chart->title);
        for (guint n = 0; n < chart->notes->len; n++)
            html_add(html, " %s", (const char *)chart->notes->pdata[n]);
    }
    if (any)
        html_add(html, "</ul>");
}

void section_charts(Html *html, const ChartSet *set, const char *dir, bool paper) {
    const Plot *explained = NULL;
    for (guint i = 0; i < set->charts->len; i++) {
        const Chart *chart = set->charts->pdata[i];
        if (chart->figures->len && chart->plot->paper == paper) {
            add_chart(html, chart, dir, chart->plot != explained);
            explained = chart->plot;
        }
    }
}

void section_plots(Html *html, const ChartSet *set, const char *dir, const char *edited) {
    html_section(html, "plots", "Plots");
    html_add(html, "<p class=\"chips\">");
    for (guint i = 0; i < set->charts->len; i++) {
        const Chart *chart = set->charts->pdata[i];
        if (chart->figures->len)
            html_add(html, "<a href=\"#plot-%s\">%s</a>", chart->name, chart->name);
    }
    html_add(html, "</p>");
    if (edited)
        html_add(html, "<p class=\"aside\">Figures that you had changed are in plots/%s.</p>",
                 edited);
    section_charts(html, set, dir, false);
    add_undrawn(html, set->charts);
}
