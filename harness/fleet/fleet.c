#include "harness/fleet/fleet.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/base/command_line.h"
#include "harness/base/process.h"
#include "harness/fleet/display.h"
#include "harness/fleet/outcome.h"
#include "harness/fleet/preview.h"
#include "harness/run/campaign.h"
#include "results/base/error.h"

#define LOCK_FILE ".lock"
enum {
    TICK_MS = 100,
    PATIENCE_S = 10, /* how long a ready host waits for those that are still being checked */
    STOPPING_S = 15,
};

typedef struct {
    Mission mission;
    Roster *roster;
    Request *restored;
    char *dir;
    int lock;     /* -1 until the folder is ours */
    bool is_open; /* the folder is ready to receive trials */
    GPtrArray *members;
    Progress progress;
} Fleet;

static void fleet_clear(Fleet *fleet) {
    g_clear_pointer(&fleet->mission.ssh, ssh_free);
    g_clear_pointer(&fleet->mission.slurm, slurm_free);
    g_clear_pointer(&fleet->members, g_ptr_array_unref);
    g_clear_pointer(&fleet->restored, request_free);
    g_clear_pointer(&fleet->roster, roster_free);
    if (fleet->lock >= 0)
        close(fleet->lock);
    g_free(fleet->dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fleet, fleet_clear)

static bool is_on(const Fleet *fleet, OptionId id) {
    return section_number(request_run(fleet->mission.request), id) != 0;
}

static bool holds_fleet(const OptionValue *output) {
    g_autofree char *path = output ? g_build_filename(output->text, ROSTER_FILE, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

bool fleet_is_wanted(const Request *request) {
    const Section *run = request_run(request);
    for (OptionId id = OPTION_HOSTS; id <= OPTION_SPLIT; id++)
        if (run->settings[id] && (id != OPTION_SLURM || section_number(run, id)))
            return true;
    return holds_fleet(section_value(run, OPTION_OUTPUT));
}

static bool lock_folder(Fleet *fleet, GError **error) {
    g_autofree char *path = g_build_filename(fleet->dir, LOCK_FILE, NULL);
    if (g_mkdir_with_parents(fleet->dir, 0777) != 0)
        return results_fail_errno(error, "create", fleet->dir);
    fleet->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fleet->lock >= 0 && flock(fleet->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK
               ? value_error(error,
                             "%s is in use by another run; wait for it, or name another folder",
                             fleet->dir)
               : results_fail_errno(error, "lock", path);
}

/* As on one machine, --resume with a suite or a matrix may also start a new folder. */
static bool read_roster(Fleet *fleet, const Flags *flags, GError **error) {
    const OptionValue *output = section_value(request_run(fleet->mission.request), OPTION_OUTPUT);
    bool resumes = is_on(fleet, OPTION_RESUME);
    fleet->dir = output ? g_strdup(output->text) : NULL;
    if (!holds_fleet(output)) {
        fleet->roster = roster_new();
        if (resumes && !output)
            return value_error(error, "--resume needs the folder to finish (add -o DIR)");
        if (resumes && !flags_choose_work(flags))
            return value_error(error, "%s holds no fleet's run to resume", fleet->dir);
        return !output || command_check_new_folder(fleet->dir, error);
    }
    if (!resumes) {
        value_error(error,
                    "%s already holds results; name another folder, or finish it with --resume",
                    fleet->dir);
        return false;
    }
    fleet->roster = lock_folder(fleet, error) ? roster_read(fleet->dir, error) : NULL;
    if (!fleet->roster || flags_choose_work(flags))
        return fleet->roster != NULL;
    fleet->mission.request = fleet->restored =
        request_restore(fleet->roster->request, flags, error);
    return fleet->restored != NULL;
}

static bool prepare(Fleet *fleet, const Flags *flags, GError **error) {
    Mission *mission = &fleet->mission;
    const Section *given = request_run(mission->request);
    if (!g_str_equal(mission->argv[0], "run"))
        return value_error(error, "only gcstress run works on a fleet; start %s on each machine",
                           mission->argv[0]);
    if (!read_roster(fleet, flags, error) ||
        !roster_update(fleet->roster, mission->request, given, error))
        return false;
    mission->roster = fleet->roster;
    if (!fleet->roster->slurm)
        mission->ssh = ssh_new(fleet->roster, error);
    else if (preview_here(mission->request, error))
        mission->slurm = slurm_new(fleet->roster, error);
    if (!mission->ssh && !mission->slurm)
        return false;
    fleet->members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free);
    for (guint i = 0; i < fleet->roster->targets->len; i++) {
        const Target *target = fleet->roster->targets->pdata[i];
        if (!target->chosen)
            continue;
        Member *member = member_new(mission, target, fleet->lock < 0 ? NULL : fleet->dir, error);
        if (!member)
            return false;
        g_ptr_array_add(fleet->members, member);
    }
    return true;
}

/* The folder is made only once a member is ready, so a mistyped command leaves nothing behind. */
static bool open_folder(Fleet *fleet, GError **error) {
    if (!fleet->dir)
        fleet->dir = campaign_default_dir(error);
    if (!fleet->dir ||
        (fleet->lock < 0 &&
         (!command_check_new_folder(fleet->dir, error) || !lock_folder(fleet, error))) ||
        !roster_write(fleet->roster, fleet->dir, error))
        return false;
    fleet->is_open = true;
    command_message("measuring, into %s", fleet->dir);
    return true;
}

static guint count_members(const Fleet *fleet, Stage from, Stage to) {
    guint count = 0;
    for (guint i = 0; i < fleet->members->len; i++) {
        Stage stage = ((const Member *)fleet->members->pdata[i])->stage;
        count += stage >= from && stage <= to;
    }
    return count;
}

static bool is_busy(const Fleet *fleet) {
    for (guint i = 0; i < fleet->members->len; i++)
        if (member_is_busy(fleet->members->pdata[i]))
            return true;
    return false;
}

static void listen_once(Fleet *fleet) {
    if (fleet->mission.ssh)
        ssh_poll(fleet->mission.ssh, TICK_MS);
    else
        slurm_poll(fleet->mission.slurm, TICK_MS);
    display_news(&fleet->progress, fleet->members);
}

static bool start_ready_members(Fleet *fleet, GError **error) {
    progress_hide(&fleet->progress);
    preview_members(fleet->members, false);
    if (!fleet->is_open && !open_folder(fleet, error))
        return false;
    for (guint i = 0; i < fleet->members->len && !process_is_interrupted(); i++) {
        Member *member = fleet->members->pdata[i];
        if (member->stage == STAGE_READY)
            member_start(member, &fleet->mission, fleet->dir);
    }
    return true;
}

static bool execute(Fleet *fleet, GError **error) {
    double first_ready_s = 0;
    while (!process_is_interrupted()) {
        for (guint i = 0; i < fleet->members->len; i++)
            member_advance(fleet->members->pdata[i], &fleet->mission);
        display_news(&fleet->progress, fleet->members);
        bool are_checked = count_members(fleet, STAGE_ADOPTING, STAGE_CHECKING) == 0;
        if (is_on(fleet, OPTION_DRY_RUN) ? are_checked
                                         : count_members(fleet, 0, STAGE_MEASURING) == 0)
            break;
        double now_s = progress_elapsed_s(&fleet->progress);
        if (count_members(fleet, STAGE_READY, STAGE_READY) > 0 && !is_on(fleet, OPTION_DRY_RUN)) {
            first_ready_s = first_ready_s > 0 ? first_ready_s : now_s;
            if ((are_checked || now_s - first_ready_s > PATIENCE_S) &&
                !start_ready_members(fleet, error))
                return false;
        }
        display_progress(&fleet->progress, fleet->members);
        listen_once(fleet);
    }
    return true;
}

/* Stops the remote tasks, but still stores the trials that are on their way. */
static void stop(Fleet *fleet) {
    if (fleet->mission.ssh)
        ssh_stop(fleet->mission.ssh);
    else
        slurm_stop(fleet->mission.slurm);
    double deadline_s = progress_elapsed_s(&fleet->progress) + STOPPING_S;
    while (is_busy(fleet) && progress_elapsed_s(&fleet->progress) < deadline_s)
        listen_once(fleet);
    progress_hide(&fleet->progress);
    if (is_busy(fleet))
        command_message("some of the work had not ended after %d s", STOPPING_S);
}

static void say_how_to_resume(const Fleet *fleet) {
    g_autofree char *dir = fleet->lock >= 0 ? g_shell_quote(fleet->dir) : NULL;
    if (dir)
        command_message("finished trials are kept; to go on: gcstress run --resume -o %s", dir);
}

static int conclude(const Fleet *fleet) {
    g_autoptr(GString) failed = g_string_new(NULL);
    bool is_bad_usage = true;
    for (guint i = 0; i < fleet->members->len; i++) {
        const Member *member = fleet->members->pdata[i];
        if (member->stage == STAGE_FAILED)
            g_string_append_printf(failed, "%s%s", failed->len ? ", " : "", member->target->name);
        is_bad_usage &= !fleet->is_open && member->stage == STAGE_FAILED &&
                        ((const RemoteTask *)member->remotes->pdata[0])->bad_usage;
    }
    if (is_bad_usage)
        return STATUS_USAGE;
    int status = STATUS_OK;
    if (is_on(fleet, OPTION_DRY_RUN))
        preview_members(fleet->members, true);
    else if (fleet->lock >= 0)
        status = outcome_write(fleet->roster, fleet->dir, !is_on(fleet, OPTION_NO_REPORT));
    if (failed->len == 0)
        return status;
    command_message("%s: %s", fleet->is_open ? "unfinished" : "cannot run on", failed->str);
    say_how_to_resume(fleet);
    return STATUS_FAILED;
}

int fleet_run(char **argv, const Flags *flags, const Request *request) {
    g_auto(Fleet) fleet = {.mission = {.argv = argv, .request = request}, .lock = -1};
    g_autoptr(GError) error = NULL;
    if (!prepare(&fleet, flags, &error))
        return command_fail(error);
    progress_start(&fleet.progress, "trials");
    process_catch_interruptions();
    bool executed = execute(&fleet, &error);
    stop(&fleet);
    int signal_number = process_release_interruptions();
    if (!executed)
        return command_fail(error);
    if (!signal_number)
        return conclude(&fleet);
    command_message("interrupted");
    say_how_to_resume(&fleet);
    g_clear_pointer(&fleet.mission.ssh, ssh_free);
    raise(signal_number);
    return STATUS_FAILED;
}
