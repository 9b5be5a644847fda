#include "harness/commands/commands.h"
#include "plots/draw/gallery.h"
#include "plots/standalone/traces.h"
#include "results/base/values.h"
#include "results/traces/diversity_output.h"

#include <stdio.h>

static const char SUMMARY[] =
    "Finds the principal components of traces' means and deviations, and plots the first two.\n"
    "A TRACE is a trace.csv, a GC log or a result folder.\n\n"
    "  gcstress diversity runs/hermes runs/synthetic -o runs/diversity";

static bool write_files(const Diversity *diversity, const char *dir, const FigureSize *size,
                        GError **error) {
    g_autoptr(GPtrArray) figures = diversity_figures(diversity);
    return diversity_write(diversity, dir, error) && gallery_draw(dir, figures, size, error);
}

int command_diversity(int argc, char **argv) {
    g_autofree char *format_name = NULL, *size = NULL, *output = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "table (the default), csv, json, markdown or latex", "FORMAT"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, "Size of the figures, as for report", "WxH"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where the tables and plots go", "DIR"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "TRACE...", SUMMARY, entries, &error);
    guint format = FORMAT_TABLE;
    FigureSize figure_size;
    g_autoptr(Diversity) diversity = diversity_new();
    if (!paths || !figure_size_parse(size, &figure_size, &error) ||
        (!*paths && !value_error(&error, "name traces, GC logs or result folders")) ||
        (format_name &&
         !value_parse_choice(format_name, "format", FORMAT_NAMES, &format, &error)) ||
        (output && !gallery_check_no_report(output, &error)) ||
        !traces_visit((const char *const *)paths, diversity_add, diversity, &error))
        return command_fail(error);
    if (!diversity_analyse(diversity, &error)) {
        for (guint i = 0; i < diversity->notes->len; i++)
            command_message("%s", (const char *)diversity->notes->pdata[i]);
        return command_fail(error);
    }
    g_autofree char *text = diversity_render(diversity, format);
    fputs(text, stdout);
    fflush(stdout);
    if (output && !write_files(diversity, output, &figure_size, &error))
        return command_fail(error);
    if (output)
        command_message("the tables are in %s, and the plots in %s/plots", output, output);
    return STATUS_OK;
}
