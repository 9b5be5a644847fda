#include "harness/base/environment.h"
#include "harness/base/process.h"
#include "harness/commands/commands.h"
#include "harness/plan/manifest.h"
#include "harness/record/recording.h"
#include "platforms/machine.h"

#include <signal.h>
#include <stdio.h>

static void print_plan(const RecordPlan *plan) {
    double seconds = 0;
    for (guint i = 0; i < plan->jobs->len; i++) {
        const RecordJob *job = &g_array_index(plan->jobs, RecordJob, i);
        g_autofree char *title = record_job_title(job), *printable = value_printable(title);
        puts(printable);
        seconds += record_plan_duration_s(plan, job);
    }
    g_autofree char *time = value_format_duration(seconds);
    printf("\nEstimate: %u recording%s, %s%s\n", plan->jobs->len, plan->jobs->len == 1 ? "" : "s",
           seconds > 0 ? "about " : "until the program ends", seconds > 0 ? time : "");
}

static Store *make_folder(const RecordPlan *plan, char **argv, GError **error) {
    g_autoptr(topology) machine = topology_load(error);
    if (!machine)
        return NULL;
    g_autoptr(json_t) manifest = manifest_without_plan(argv, plan->label);
    json_object_set_new(manifest, "machine", machine_describe(machine, ""));
    json_object_set_new(manifest, "environment", environment_describe());
    g_autofree char *tuning = environment_warning();
    if (tuning)
        command_message("%s", tuning);
    return store_create(plan->output, manifest, error);
}

/* Sets the exit status that the trials call for. */
static bool record_all(const RecordPlan *plan, Store *store, int *status, GError **error) {
    bool any_ok = false, any_crash = false;
    for (guint i = 0; i < plan->jobs->len; i++) {
        const RecordJob *job = &g_array_index(plan->jobs, RecordJob, i);
        g_autofree char *title = record_job_title(job);
        command_message("recording %u of %u: %s", i + 1, plan->jobs->len, title);
        g_autoptr(json_t) record = NULL;
        if (!recording_make(plan, job, store, &record, error))
            return false;
        if (!answer_is(record, "ok"))
            command_message("%s: %s", member_text(record, "status"), member_text(record, "reason"));
        any_ok |= answer_is(record, "ok");
        any_crash |= answer_is(record, "crash");
    }
    *status = any_ok && !any_crash ? STATUS_OK : STATUS_FAILED;
    return true;
}

int command_record(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordPlan) plan = record_plan_parse(argc, argv, &error);
    if (plan && plan->dry_run) {
        print_plan(plan);
        return STATUS_OK;
    }
    if (!plan || !command_check_new_folder(plan->output, &error))
        return command_fail(error);
    g_autoptr(Store) store = make_folder(plan, argv, &error);
    if (!store)
        return command_fail(error);
    int status = STATUS_FAILED;
    process_catch_interruptions();
    bool finished = record_all(plan, store, &status, &error);
    int signal_number = process_release_interruptions();
    if (signal_number) {
        command_message("interrupted; what was recorded is in %s", plan->output);
        raise(signal_number);
    }
    if (!finished)
        return command_fail(error);
    return command_print_folder(plan->output, false) ?: status;
}
