#include "harness/commands/commands.h"
#include "results/output/output.h"

#include <stdio.h>

int command_print_folder(const char *dir) {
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
