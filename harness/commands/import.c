#include "results/import/import.h"
#include "harness/commands/commands.h"
#include "harness/values.h"
#include "harness/workers.h"
#include "results/output.h"

#include <signal.h>
#include <stdio.h>

static const char SUMMARY[] =
    "Turns JVMs' GC logs into a result folder, for summary, report and compare.\n"
    "It reads HotSpot, OpenJ9, IBM J9 and JRockit logs, plain or gzip; - is standard input.\n\n"
    "  gcstress import gc.log* -o runs/monday\n"
    "  kubectl logs my-pod | gcstress import - -o runs/pod";

/* Found now, and not after standard input has been used up. */
static bool check_output(const char *dir, GError **error) {
    if (!dir || !*dir)
        return value_error(error, "say where the results go, with -o DIR");
    g_autoptr(GDir) folder = g_dir_open(dir, 0, NULL);
    bool taken = folder ? g_dir_read_name(folder) != NULL : g_file_test(dir, G_FILE_TEST_EXISTS);
    return !taken ||
           value_error(error, "%s exists and is not an empty folder; name a new one", dir);
}

/* The logs' machine is unknown, so the folder's name stands in for it. */
static json_t *new_manifest(char **argv, const char *label, const char *dir) {
    json_t *command = json_pack("[s]", "gcstress");
    for (; *argv; argv++)
        json_array_append_new(command, json_from_text(*argv));
    g_autofree char *absolute = g_canonicalize_filename(dir, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    return json_pack("{s:s, s:o, s:o, s:{s:s}, s:{s:s}, s:{}}", "version", GCSTRESS_VERSION,
                     "command", command, "label", json_from_text(label && *label ? label : name),
                     "build", "flags", GCSTRESS_CFLAGS, "plan", "command", "import", "machine");
}

static int print_summary(const char *dir) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load((const char *[]){dir, NULL}, &error);
    if (!results)
        return command_fail(error);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autofree char *table = summary_render(summary, FORMAT_TABLE);
    fputs(table, stdout);
    fflush(stdout);
    g_autofree char *quoted = g_shell_quote(dir);
    command_message("for plots: gcstress report %s", quoted);
    return STATUS_OK;
}

int command_import(int argc, char **argv) {
    g_autofree char *output = NULL, *label = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The result folder to make", "DIR"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &label,
         "The logs' name in reports (default: the folder's name)", "TEXT"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = command_parse(argc, argv, "LOG...", SUMMARY, entries, &error);
    if (!paths || (!*paths && !value_error(&error, "name a GC log, or - for standard input")) ||
        !check_output(output, &error))
        return command_fail(error);

    /* A file size limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    json_auto_t *manifest = new_manifest(argv, label, output);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool imported = import_logs((const char *const *)paths, manifest, output, notes, &error);
    for (guint i = 0; i < notes->len; i++)
        command_message("%s", (const char *)notes->pdata[i]);
    return imported ? print_summary(output) : command_fail(error);
}
