#include "harness/fleet/outcome.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "harness/base/command_line.h"
#include "harness/run/campaign.h"
#include "plots/report/report.h"
#include "results/folder/files.h"
#include "results/output/output.h"

static void write_report(const Summary *summary, const char *dir, bool is_alone) {
    g_autoptr(GError) error = NULL;
    g_autofree char *page = report_write(summary, NULL, NULL, dir, &error);
    if (!page)
        command_message("%s: %s", dir, error->message);
    else if (is_alone)
        command_message("report: %s", page);
}

static bool conclude_folder(const char *dir, bool is_alone, bool with_report) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load((const char *[]){dir, NULL}, &error);
    if (!results)
        return command_fail(error) == STATUS_OK;
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autofree char *table = is_alone ? summary_brief(summary) : NULL;
    fputs(table ?: "", stdout);
    fflush(stdout);
    if (with_report)
        write_report(summary, dir, is_alone);
    g_autofree char *fault = campaign_find_fault(results);
    if (fault)
        command_message("%s: %s", dir, fault);
    return !fault;
}

/* As after `run`, a report that can't be drawn does not change the exit status. */
static void compare(GPtrArray *folders, const char *report_dir) {
    g_ptr_array_add(folders, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load((const char *const *)folders->pdata, &error);
    if (!results) {
        command_fail(error);
        return;
    }
    g_autoptr(Comparison) comparison = comparison_new(results, NULL, NULL, NULL);
    g_autofree char *table = comparison_render(comparison, FORMAT_TABLE);
    fputs(table, stdout);
    fflush(stdout);
    if (!report_dir)
        return;
    /* The report names the command that draws it again. */
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, "compare");
    g_ptr_array_add(argv, "-o");
    g_ptr_array_add(argv, (gpointer)report_dir);
    if (*(const char *)folders->pdata[0] == '-')
        g_ptr_array_add(argv, "--");
    g_ptr_array_extend(argv, folders, NULL, NULL);
    g_autofree char *page = report_write_comparison(
        comparison, NULL, (const char *const *)argv->pdata, report_dir, &error);
    if (page)
        command_message("report: %s", page);
    else
        command_message("%s", error->message);
}

static bool has_trials(const char *folder) {
    g_autofree char *path = g_build_filename(folder, JOURNAL_FILE, NULL);
    struct stat journal;
    return stat(path, &journal) == 0 && journal.st_size > 0;
}

int outcome_write(const Roster *roster, const char *dir, bool with_reports) {
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not prevent the reports */
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < roster->targets->len; i++) {
        const Target *target = roster->targets->pdata[i];
        g_autofree char *folder = g_build_filename(dir, target->name, NULL);
        if (has_trials(folder))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    bool is_sound = folders->len > 0;
    for (guint i = 0; i < folders->len; i++)
        is_sound &= conclude_folder(folders->pdata[i], folders->len == 1, with_reports);
    if (folders->len > 1)
        compare(folders, with_reports ? dir : NULL);
    return is_sound ? STATUS_OK : STATUS_FAILED;
}
