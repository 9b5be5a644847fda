#include "plots/report/report.h"
#include "harness/commands/commands.h"
#include "harness/commands/selection.h"
#include "plots/catalog/catalog.h"
#include "results/base/values.h"

#include <stdio.h>

static const char SUMMARY[] =
    "Write report.html and plots/ for result folders. The matrix options select trials.\n\n"
    "  gcstress report runs/first\n"
    "  gcstress report runs/first --plots mmu --workload boll --size 3.3inx2.5in -o figures";

static char *plots_help(void) {
    g_autofree const char **groups = plot_groups(false);
    g_autofree char *list = g_strjoinv(", ", (GStrv)groups);
    return g_strconcat("Draw only these: ", list, NULL);
}

int command_report(int argc, char **argv) {
    g_autofree char *plots = NULL, *size = NULL, *output = NULL, *help = plots_help();
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Where to write (default: the folder, if there is only one)", "DIR"},
        {"plots", 0, 0, G_OPTION_ARG_FILENAME, &plots, help, "LIST"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
         "Size of a figure, in pixels or in, cm, mm or pt: 3.3inx2.5in, or a width alone", "WxH"},
        {0},
    };
    g_autoptr(Selection) selection = selection_new();
    g_autofree GOptionEntry *entries = selection_entries_after(selection, own);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) dirs = command_parse(argc, argv, "DIR...", SUMMARY, entries, &error);
    g_autoptr(ReportRequest) request =
        dirs ? report_request_parse(plots, size, false, &error) : NULL;
    if (!request)
        return command_fail(error);
    if (output ? !*output : g_strv_length(dirs) > 1) {
        value_error(&error, "say where the report goes, with -o DIR");
        return command_fail(error);
    }
    g_autoptr(Results) results = selection_load(selection, (const char *const *)dirs, &error);
    if (!results)
        return command_fail(error);
    request->warn = command_message;
    g_autoptr(Summary) summary = summary_new(results, selection_baseline(selection));
    g_autofree char *page = report_write(summary, request, (const char *const *)argv,
                                         output ? output : dirs[0], &error);
    if (!page)
        return command_fail(error);
    g_autofree char *shown = value_printable(page);
    puts(shown);
    return STATUS_OK;
}
