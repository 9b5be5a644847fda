#include "harness/commands/commands.h"
#include "plots/draw/gallery.h"
#include "plots/standalone/traces.h"
#include "results/base/values.h"
#include "results/output/output.h"

#include <stdio.h>

enum { MOST_WINDOWS = 10000 };

static const char SUMMARY[] = "Predicts each next major collection of traces from the rows before "
                              "it, for each size of window,\n"
                              "and scores that beside a naive forecast and the default, which "
                              "picks between them.\nA TRACE is a trace.csv, a "
                              "GC log or a result folder.\n\n"
                              "  gcstress forecast runs/hermes -o runs/hermes-forecast\n"
                              "  gcstress forecast gc.log --each --format csv";

static bool parse_windows(const char *text, GArray *windows, GError **error) {
    g_auto(GStrv) items = value_split_list(text, error);
    for (char **item = items; items && *item; item++) {
        ValueRange range;
        if (!value_parse_range(*item, 2, G_MAXINT32, &range, error))
            return false;
        if (windows->len + range.length > MOST_WINDOWS)
            return value_error(error, "the limit is %d windows", MOST_WINDOWS);
        for (uint64_t i = 0; i < range.length; i++) {
            guint window = (guint)(range.first + i * range.step);
            g_array_append_val(windows, window);
        }
    }
    return items != NULL;
}

int command_forecast(int argc, char **argv) {
    g_autofree char *window = NULL, *format_name = NULL, *size = NULL, *output = NULL;
    gboolean each = FALSE;
    const GOptionEntry entries[] = {
        {"window", 0, 0, G_OPTION_ARG_FILENAME, &window,
         "Rows that a forecast rests on: numbers, or FROM:TO:STEP (default: 10:3000:10)", "LIST"},
        {"each", 0, 0, G_OPTION_ARG_NONE, &each,
         "Print each forecast, in place of the scores: the default's, or those of one --window",
         NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "table (the default), csv, json, markdown or latex", "FORMAT"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, "Size of the figures, as for report", "WxH"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Plot error against window, in DIR/plots", "DIR"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "TRACE...", SUMMARY, entries, &error);
    guint format = FORMAT_TABLE;
    FigureSize figure_size;
    if (!paths || !figure_size_parse(size, &figure_size, &error) ||
        (!*paths && !value_error(&error, "name a trace, a GC log or a result folder")) ||
        (format_name &&
         !value_parse_choice(format_name, "format", FORMAT_NAMES, &format, &error)) ||
        (output && !gallery_check_no_report(output, &error)))
        return command_fail(error);
    g_autoptr(Sweep) sweep = sweep_new(each);
    const guint automatic = WINDOW_AUTO;
    if (each && !window) {
        g_array_append_val(sweep->windows, automatic);
    } else if (!parse_windows(window ?: "10:3000:10", sweep->windows, &error)) {
        g_prefix_error(&error, "--window: ");
        return command_fail(error);
    }
    if (each && sweep->windows->len > 1) {
        value_error(&error, "--each needs one window (try --window 100)");
        return command_fail(error);
    }
    if (!traces_visit((const char *const *)paths, sweep_add, sweep, &error))
        return command_fail(error);
    g_autofree char *text = sweep_render(sweep, format);
    fputs(text, stdout);
    fflush(stdout);
    g_autoptr(GPtrArray) figures = output ? sweep_figures(sweep) : NULL;
    if (figures && figures->len == 0)
        command_message("there is no forecast to plot");
    else if (figures && !gallery_draw(output, figures, &figure_size, &error))
        return command_fail(error);
    else if (figures)
        command_message("the plots are in %s/plots", output);
    return STATUS_OK;
}
