#include "plots/report/report.h"

#include "plots/catalog/catalog.h"
#include "plots/charts/chart_set.h"
#include "plots/draw/gallery.h"
#include "plots/draw/gnuplot.h"
#include "plots/draw/resource.h"
#include "plots/report/sections.h"

static void add_sections(Html *html, const ChartSet *set, const char *const *command,
                         const char *plots_dir, const char *edited) {
    if (set->comparison)
        section_comparison_findings(html, set->comparison);
    else
        section_findings(html, set->summary);
    section_lead(html, set, plots_dir);
    if (set->comparison)
        section_more_comparison_findings(html, set->comparison);
    else
        section_more_findings(html, set->summary);
    section_paper(html, set, plots_dir);
    section_plots(html, set, plots_dir, edited);
    if (set->comparison)
        section_comparison(html, set->comparison);
    else
        section_results(html, set->summary);
    html_section(html, "about", "About the run");
    section_trouble(html, set->summary);
    if (!subjects_are_logs(set->summary))
        section_machines(html, set->summary);
    section_reproduce(html, set->summary->results, command);
    html_fold(html, "terms", "Terms", "What each underlined word on this page means.");
    terms_append_used(html->terms, html->out);
    html_fold_end(html);
}

static char *page_text(const ChartSet *set, const char *const *command, const char *plots_dir,
                       const char *edited) {
    g_autoptr(GString) page = g_string_new("<!DOCTYPE html>\n"), sections = g_string_new(NULL),
                       contents = g_string_new(NULL);
    g_autoptr(Terms) terms = terms_new();
    g_autoptr(Facets) facets = facets_new();
    g_autofree char *title = section_title(set);
    Html html = {page, contents, set->styles, terms, facets};
    html_add(&html,
             "<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
             "content=\"width=device-width, initial-scale=1\"><title>%s · gcstress</title><style>",
             title);
    resource_append(page, "report/page/report.css");
    g_string_append(page, "</style>");
    section_header(&html, set, title);
    add_sections(&(Html){sections, contents, set->styles, terms, facets}, set, command, plots_dir,
                 edited);
    g_string_append_printf(page, "\n<nav><div>%s</div>", contents->str);
    facets_append_form(facets, page);
    g_string_append(page, "</nav>\n");
    resource_append(page, "report/page/markers.svg");
    g_string_append(page, "<main>");
    /* The sections can be many megabytes, so the rest is put around them. */
    g_string_prepend(sections, page->str);
    g_string_free(page, TRUE);
    page = g_steal_pointer(&sections);
    g_string_append(page, "</main>\n<footer>Made by gcstress " GCSTRESS_VERSION "</footer>");
    static const char *const SCRIPTS[] = {"report/page/tables.js", "report/page/filters.js",
                                          "report/page/tips.js", "report/page/folds.js"};
    g_string_append(page, "<script type=\"module\">");
    for (size_t i = 0; i < G_N_ELEMENTS(SCRIPTS); i++)
        resource_append(page, SCRIPTS[i]);
    g_string_append(page, "</script></html>\n");
    return g_string_free(g_steal_pointer(&page), FALSE);
}

static char *write_report(const Summary *summary, const Comparison *comparison,
                          const ReportRequest *request, const char *const *command, const char *dir,
                          GError **error) {
    g_autoptr(Gallery) gallery = gallery_open(dir, error);
    if (!gallery)
        return NULL;
    ReportRequest usual = {.size = figure_size_default()};
    g_autoptr(ChartSet) set = chart_set_new(plot_catalog(comparison != NULL), summary, comparison,
                                            request ? request : &usual);
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    for (guint i = 0; i < set->charts->len; i++)
        g_ptr_array_extend(figures, ((Chart *)set->charts->pdata[i])->figures, NULL, NULL);
    g_autoptr(GError) undrawn = NULL;
    gnuplot_draw_pages(figures, &set->request->size, gallery_drafts(gallery), &undrawn);
    if (!gallery_publish(gallery, error))
        return NULL;

    g_autofree char *plots_dir = g_build_filename(dir, "plots", NULL);
    g_autofree char *page = page_text(set, command, plots_dir, gallery_edited(gallery));
    g_autofree char *path = g_build_filename(dir, "report.html", NULL);
    if (!g_file_set_contents(path, page, -1, error))
        return NULL;
    if (!undrawn)
        return g_steal_pointer(&path);
    g_propagate_prefixed_error(error, g_steal_pointer(&undrawn), "%s lacks plots: ", path);
    return NULL;
}

char *report_write(const Summary *summary, const ReportRequest *request, const char *const *command,
                   const char *dir, GError **error) {
    return write_report(summary, NULL, request, command, dir, error);
}

char *report_write_comparison(const Comparison *comparison, const ReportRequest *request,
                              const char *const *command, const char *dir, GError **error) {
    return write_report(comparison->summary, comparison, request, command, dir, error);
}
