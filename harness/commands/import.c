#include "results/import/import.h"
#include "harness/commands/commands.h"
#include "harness/plan/manifest.h"
#include "results/base/values.h"

#include <signal.h>

static const char SUMMARY[] =
    "Turns JVMs' GC logs into a result folder, for summary, report and compare.\n"
    "It reads HotSpot, OpenJ9, IBM J9 and JRockit logs, plain or gzip; - is standard input.\n\n"
    "  gcstress import gc.log* -o runs/monday\n"
    "  kubectl logs my-pod | gcstress import - -o runs/pod";

int command_import(int argc, char **argv) {
    g_autofree char *output = NULL, *label = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The result folder to make", "DIR"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &label,
         "The logs' name in reports (default: the folder's name)", "TEXT"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "LOG...", SUMMARY, entries, &error);
    if (!paths || (!*paths && !value_error(&error, "name a GC log, or - for standard input")) ||
        !command_check_new_folder(output, &error))
        return command_fail(error);

    /* A file size limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* The logs' machine is unknown, so the folder's name stands in for it. */
    g_autofree char *absolute = g_canonicalize_filename(output, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    json_auto_t *manifest = manifest_without_plan(argv, label && *label ? label : name);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool imported = import_logs((const char *const *)paths, manifest, output, notes, &error);
    for (guint i = 0; i < notes->len; i++)
        command_message("%s", (const char *)notes->pdata[i]);
    return imported ? command_print_folder(output) : command_fail(error);
}
