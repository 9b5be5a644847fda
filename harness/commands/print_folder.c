#include "harness/commands/commands.h"
#include "plots/report/report.h"
#include "results/output/diagnosis_text.h"
#include "results/output/output.h"

#include <stdio.h>

int command_print_folder(const char *dir, bool with_report) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load((const char *[]){dir, NULL}, &error);
    if (!results)
        return command_fail(error);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autofree char *table = summary_render(summary, FORMAT_TABLE);
    g_autoptr(GString) text = g_string_new(table);
    diagnosis_put_folder(&(Page){text, FALSE}, results->folders->pdata[0]);
    fputs(text->str, stdout);
    fflush(stdout);
    g_autofree char *quoted = g_shell_quote(dir);
    g_autofree char *page = with_report ? report_write(summary, NULL, NULL, dir, &error) : NULL;
    if (error)
        command_message("%s", error->message);
    if (page)
        command_message("report: %s", page);
    else
        command_message("for plots: gcstress report %s", quoted);
    return STATUS_OK;
}
