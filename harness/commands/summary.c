#include "harness/commands/commands.h"
#include "harness/commands/selection.h"
#include "results/analysis/naming.h"
#include "results/analysis/score.h"
#include "results/output/columns.h"

#include <stdio.h>

int command_summary(int argc, char **argv) {
    g_autofree char *format_name = NULL, *metric_name = NULL, *columns = NULL;
    gboolean only_scores = FALSE;
    const GOptionEntry own[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "table (the default), csv, json, markdown or latex", "FORMAT"},
        {"columns", 0, 0, G_OPTION_ARG_FILENAME, &columns,
         "Print one table, with these columns of the CSV; or filled", "LIST"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric_name,
         "Rank by this measure, by lbo_wall, or by per_object.EVENT", "M"},
        {"score", 0, 0, G_OPTION_ARG_NONE, &only_scores, "Print only the score of each folder",
         NULL},
        {0},
    };
    g_autoptr(Selection) selection = selection_new();
    g_autofree GOptionEntry *entries = selection_entries_after(selection, own);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths =
        command_parse(argc, argv, "DIR...",
                      "Prints medians, intervals and ranks from result folders.\n\n"
                      "  gcstress summary runs/first --baseline glibc\n"
                      "  gcstress summary core xeon --gc gen,jemalloc --format csv",
                      entries, &error);
    guint format = FORMAT_TABLE;
    const Field *metric = NULL;
    if (!paths ||
        (metric_name && !metric_parse(metric_name, &metric, &error) &&
         !command_blame("--metric", &error)) ||
        (format_name && !value_parse_choice(format_name, "format", FORMAT_NAMES, &format, &error)))
        return command_fail(error);
    g_autoptr(Results) results = selection_load(selection, (const char *const *)paths, &error);
    if (!results)
        return command_fail(error);

    g_autoptr(Summary) summary = summary_new(results, selection_baseline(selection));
    if (!summary_check_metric(summary, metric, &error))
        return command_fail(error);
    summary_rank_by(summary, metric);
    for (guint f = 0; only_scores && f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        if (!score_version(folder)) {
            value_error(&error, "--score: %s holds no score (make one with gcstress run score)",
                        folder->path);
            return command_fail(error);
        }
    }
    g_autofree char *text = only_scores ? scores_render(summary, format)
                            : columns   ? columns_of_summary(summary, columns, format, &error)
                                        : summary_render(summary, format);
    if (!text && !command_blame("--columns", &error))
        return command_fail(error);
    fputs(text, stdout);
    return STATUS_OK;
}
