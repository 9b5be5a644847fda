#include "plots/report/report.h"

#include "plots/catalog/catalog.h"
#include "plots/charts/chart_set.h"
#include "plots/draw/gallery.h"
#include "plots/draw/gnuplot.h"
#include "plots/draw/label.h"
#include "plots/draw/resource.h"
#include "plots/report/sections.h"

enum { MAX_NAMED = 4 };

static char *page_title(const ChartSet *set) {
    g_autofree char *machines = label_join(set->summary->machines, MAX_NAMED);
    if (!*machines)
        return g_strdup("Memory management");
    if (!set->comparison && subjects_are_logs(set->summary))
        return g_strdup_printf("GC logs: %s", machines);
    return g_strdup_printf(set->comparison ? "%s compared" : "Memory management on %s", machines);
}

static void add_scope(Html *html, const Summary *summary) {
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    g_autoptr(GPtrArray) workloads = g_ptr_array_new();
    g_autoptr(GPtrArray) processors = g_ptr_array_new();
    guint trials = 0;
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        const json_t *manifest = trial_folder(configuration->settings)->manifest;
        const char *workload = trial_text(configuration->settings, FIELD(workload));
        const char *cpu =
            json_string_value(json_object_get(json_object_get(manifest, "machine"), "cpu"));
        trials += configuration->trials->len;
        text_add_once(collectors, configuration->gc);
        if (workload)
            text_add_once(workloads, workload);
        if (cpu)
            text_add_once(processors, cpu);
    }
    g_autofree char *of_trials = label_count(trials, "trial");
    g_autofree char *of_collectors = label_count(collectors->len, "collector");
    g_autofree char *of_workloads = label_count(workloads->len, "workload");
    g_autofree char *cpus = label_join(processors, MAX_NAMED);
    g_autofree char *of_runs = label_count(trials, "run");
    if (subjects_are_logs(summary))
        html_add(html, "<p>%s with %s, read from logs</p>", of_runs, of_collectors);
    else
        html_add(html, "<p>%s of %s on %s%s%s</p>", of_trials, of_collectors, of_workloads,
                 *cpus ? " · " : "", cpus);
}

static void add_sections(Html *html, const ChartSet *set, const char *const *command,
                         const char *plots_dir, const char *edited) {
    if (set->comparison)
        section_comparison_findings(html, set->comparison);
    else
        section_findings(html, set->summary);
    section_paper(html, set, plots_dir);
    section_plots(html, set, plots_dir, edited);
    if (set->comparison)
        section_comparison(html, set->comparison);
    else
        section_results(html, set->summary);
    section_trouble(html, set->summary);
    if (!subjects_are_logs(set->summary))
        section_machines(html, set->summary);
    section_reproduce(html, set->summary->results, command);
}

static char *page_text(const ChartSet *set, const char *const *command, const char *plots_dir,
                       const char *edited) {
    g_autoptr(GString) sections = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    add_sections(&(Html){sections, contents, set->styles}, set, command, plots_dir, edited);

    g_autoptr(GString) page = g_string_new("<!DOCTYPE html>\n");
    g_autofree char *title = page_title(set);
    Html html = {.out = page};
    html_add(&html,
             "<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
             "content=\"width=device-width, initial-scale=1\"><title>%s · gcstress</title><style>",
             title);
    resource_append(page, "report/page/report.css");
    html_add(&html, "</style><header><p class=\"brand\">gcstress</p><h1>%s</h1>", title);
    add_scope(&html, set->summary);
    g_string_append_printf(page, "</header>\n<nav>%s</nav>\n<main>", contents->str);
    g_string_append(page, sections->str);
    g_string_append(page,
                    "</main>\n<footer>Made by gcstress " GCSTRESS_VERSION "</footer><script>");
    resource_append(page, "report/page/report.js");
    g_string_append(page, "</script></html>\n");
    return g_utf8_make_valid(page->str, -1);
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
    gnuplot_draw(figures, &set->request->size, gallery_drafts(gallery), &undrawn);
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
