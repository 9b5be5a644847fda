#include "plots/report/request.h"

#include "plots/catalog/catalog.h"

static GStrv parse_plots(const char *text, bool comparison, GError **error) {
    g_autofree const char **known = plot_groups(comparison);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) names = g_strsplit_set(g_strdelimit(lower, "_", '-'), ", ", -1);
    const char *unknown = NULL;
    bool any = false;
    for (GStrv name = names; *name && !unknown; name++) {
        any |= **name != '\0';
        unknown = **name && !g_strv_contains(known, *name) ? *name : NULL;
    }
    if (any && !unknown)
        return g_steal_pointer(&names);
    g_autofree char *list = g_strjoinv(", ", (GStrv)known);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--plots: unknown plot \"%s\" (try %s)", unknown ? unknown : text, list);
    return NULL;
}

ReportRequest *report_request_parse(const char *plots, const char *size, bool comparison,
                                    GError **error) {
    g_autoptr(ReportRequest) request = g_new0(ReportRequest, 1);
    if (!figure_size_parse(size, &request->size, error))
        return NULL;
    request->plots = plots ? parse_plots(plots, comparison, error) : NULL;
    return plots && !request->plots ? NULL : g_steal_pointer(&request);
}

void report_request_free(ReportRequest *request) {
    g_strfreev(request->plots);
    g_free(request);
}
