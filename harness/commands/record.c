#include "harness/base/environment.h"
#include "harness/base/process.h"
#include "harness/commands/commands.h"
#include "harness/plan/manifest.h"
#include "harness/record/recording.h"
#include "platforms/machine.h"

#include <signal.h>
#include <stdio.h>

static void print_plan(const Wishes *wishes) {
    double seconds = 0;
    for (guint i = 0; i < wishes->takes->len; i++) {
        const Take *take = &g_array_index(wishes->takes, Take, i);
        g_autofree char *title = take_title(take), *printable = value_printable(title);
        puts(printable);
        seconds += wishes_duration_s(wishes, take);
    }
    g_autofree char *time = value_format_duration(seconds);
    printf("\nEstimate: %u recording%s, %s%s\n", wishes->takes->len,
           wishes->takes->len == 1 ? "" : "s", seconds > 0 ? "about " : "until the program ends",
           seconds > 0 ? time : "");
}

static Store *make_folder(const Wishes *wishes, char **argv, GError **error) {
    g_autoptr(topology) machine = topology_load(error);
    if (!machine)
        return NULL;
    g_autoptr(json_t) manifest = manifest_without_plan(argv, wishes->label);
    json_object_set_new(manifest, "machine", machine_describe(machine, ""));
    json_object_set_new(manifest, "environment", environment_describe());
    g_autofree char *tuning = environment_warning();
    if (tuning)
        command_message("%s", tuning);
    return store_create(wishes->output, manifest, error);
}

/* Sets the exit status that the trials call for. */
static bool record_all(const Wishes *wishes, Store *store, int *status, GError **error) {
    bool any_ok = false, any_crash = false;
    for (guint i = 0; i < wishes->takes->len; i++) {
        const Take *take = &g_array_index(wishes->takes, Take, i);
        g_autofree char *title = take_title(take);
        command_message("recording %u of %u: %s", i + 1, wishes->takes->len, title);
        g_autoptr(json_t) record = NULL;
        if (!recording_make(wishes, take, store, &record, error))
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
    g_autoptr(Wishes) wishes = wishes_parse(argc, argv, &error);
    if (wishes && wishes->dry_run) {
        print_plan(wishes);
        return STATUS_OK;
    }
    if (!wishes || !command_check_new_folder(wishes->output, &error))
        return command_fail(error);
    g_autoptr(Store) store = make_folder(wishes, argv, &error);
    if (!store)
        return command_fail(error);
    int status = STATUS_FAILED;
    process_catch_interruptions();
    bool finished = record_all(wishes, store, &status, &error);
    int signal_number = process_release_interruptions();
    if (signal_number) {
        command_message("interrupted; what was recorded is in %s", wishes->output);
        raise(signal_number);
    }
    if (!finished)
        return command_fail(error);
    return command_print_folder(wishes->output) ?: status;
}
