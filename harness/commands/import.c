#include "results/import/import.h"
#include "harness/commands/commands.h"
#include "harness/plan/manifest.h"
#include "results/base/values.h"

#include <signal.h>

static const char SUMMARY[] = "Reads GC logs, says what is wrong and what to change, and makes a "
                              "result folder with a report.\n"
                              "It reads HotSpot, OpenJ9, IBM J9, JRockit, Go and Node logs, from "
                              "files, folders and archives;\n"
                              "- is standard input.\n\n"
                              "  gcstress import gc.log* -o runs/monday\n"
                              "  kubectl logs my-pod | gcstress import - -o runs/pod";

static bool parse_window(const char *from, const char *to, Window *window, GError **error) {
    return (window_parse_bound(from, false, &window->from, error) ||
            command_blame("--from", error)) &&
           (window_parse_bound(to, true, &window->to, error) || command_blame("--to", error)) &&
           (!from || window->from.kind != window->to.kind ||
            window->from.time_ns < window->to.time_ns ||
            value_error(error, "--from must come before --to"));
}

int command_import(int argc, char **argv) {
    g_autofree char *output = NULL, *label = NULL, *from = NULL, *to = NULL;
    gboolean no_report = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The result folder to make", "DIR"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &label,
         "The logs' name in reports (default: the folder's name)", "TEXT"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
         "Start at this uptime or date: 10m, or 2026-01-05T10:30", "TIME"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "End at this uptime or date", "TIME"},
        {"no-report", 0, 0, G_OPTION_ARG_NONE, &no_report, "Don't write report.html and the plots",
         NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "LOG...", SUMMARY, entries, &error);
    Window window;
    if (!paths || !parse_window(from, to, &window, &error) ||
        (!*paths && !value_error(&error, "name a GC log, or - for standard input")) ||
        !command_check_new_folder(output, &error))
        return command_fail(error);

    /* A file size limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* The logs' machine is unknown, so the folder's name stands in for it. */
    g_autofree char *absolute = g_canonicalize_filename(output, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    json_auto_t *manifest = manifest_without_plan(argv, label && *label ? label : name);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool imported =
        import_logs((const char *const *)paths, &window, manifest, output, notes, &error);
    for (guint i = 0; i < notes->len; i++)
        command_message("%s", (const char *)notes->pdata[i]);
    return imported ? command_print_folder(output, !no_report) : command_fail(error);
}
