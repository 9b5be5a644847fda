#include "harness/fleet/slurm.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "harness/fleet/script.h"
#include "harness/fleet/slurm_tools.h"
#include "harness/plan/workers.h"
#include "results/base/error.h"

#define SPOOL_DIR ".slurm"
#define SCRIPT_FILE "job.sh"
/* Slurm's controller serves a whole site, so polls grow rarer as the last change grows older. */
enum { SHORTEST_GAP_US = 250000, LONGEST_GAP_US = 30000000, AGE_PER_GAP = 10 };

static const char *const STREAM_SUFFIXES[STREAM_COUNT] = {"events", "messages"};

struct Slurm {
    const Roster *roster;
    char *program;
    GPtrArray *tasks; /* Task */
    gint64 changed_us, asked_us;
};

typedef struct {
    RemoteTask *remote;
    char *spool;
    char *job; /* "ID" or "ID_INDEX" */
    off_t offsets[STREAM_COUNT];
    bool cancelled;
} Task;

static void task_free(gpointer data) {
    Task *task = data;
    g_free(task->spool);
    g_free(task->job);
    g_free(task);
}

Slurm *slurm_new(const Roster *roster, GError **error) {
    char *program = g_strdup(roster->remote_path) ?: g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    Slurm *slurm = g_new(Slurm, 1);
    *slurm = (Slurm){roster, program, g_ptr_array_new_with_free_func(task_free), 0, 0};
    return slurm;
}

void slurm_free(Slurm *slurm) {
    g_ptr_array_unref(slurm->tasks);
    g_free(slurm->program);
    g_free(slurm);
}

/* The spool of DIR/NAME is DIR/.slurm/NAME, since DIR/NAME can't be used without a manifest. */
static char *spool_of(const Inbox *inbox) {
    g_autofree char *dir = g_path_get_dirname(inbox->dir), *name = g_path_get_basename(inbox->dir);
    g_autofree char *here = g_path_is_absolute(dir) ? g_strdup("") : g_get_current_dir();
    return g_build_filename(here, dir, SPOOL_DIR, name, NULL);
}

static char *spool_file(const char *spool, guint part, const char *suffix) {
    return g_strdup_printf("%s/%u.%s", spool, part, suffix);
}

static bool spool_write(const char *spool, guint part, const char *suffix, const char *text,
                        GError **error) {
    g_autofree char *path = spool_file(spool, part, suffix);
    return g_file_set_contents(path, text, -1, error);
}

/* Removes a part's files, and also the spool's folders if that leaves them empty. */
static void spool_remove(const char *spool, guint part) {
    static const char *const SUFFIXES[] = {"job", "order", "events", "messages"};
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++) {
        g_autofree char *path = spool_file(spool, part, SUFFIXES[i]);
        g_unlink(path);
    }
    g_autofree char *above = g_path_get_dirname(spool);
    g_rmdir(spool);
    g_rmdir(above);
}

void slurm_check(const Slurm *slurm, const Target *target, RemoteTask *remote) {
    g_autoptr(GError) error = NULL;
    g_autofree char *answer = slurm_submit(
        &(Submission){.target = target, .time_limit = slurm->roster->time_limit}, &error);
    remote->done = answer != NULL;
    remote_task_end(remote, answer ? NULL : error->message);
}

static bool write_instructions(const char *spool, const json_t *instructions,
                               const GPtrArray *remotes, GError **error) {
    if (g_mkdir_with_parents(spool, 0777) != 0)
        return results_fail_errno(error, "create", spool);
    for (guint i = 0; i < remotes->len; i++) {
        guint part = ((const RemoteTask *)remotes->pdata[i])->part;
        g_autofree char *instruction = json_dumps(json_array_get(instructions, i), JSON_COMPACT);
        if (!spool_write(spool, part, "order", instruction, error) ||
            !spool_write(spool, part, STREAM_SUFFIXES[STREAM_EVENTS], "", error) ||
            !spool_write(spool, part, STREAM_SUFFIXES[STREAM_MESSAGES], "", error))
            return false;
    }
    return true;
}

/* The script opens its own files, since sbatch would expand a % in their paths. */
static char *submit(const Slurm *slurm, Submission submission, const char *spool,
                    const GPtrArray *remotes, GError **error) {
    g_autoptr(GString) parts = g_string_new(NULL);
    for (guint i = 0; i < remotes->len; i++)
        g_string_append_printf(parts, "%s%u", i ? "," : "",
                               ((const RemoteTask *)remotes->pdata[i])->part);
    submission.indices = remotes->len > 1 ? parts->str : NULL;
    g_autofree char *folder = g_shell_quote(spool);
    g_autofree char *stem = g_strconcat(
        folder, "/", submission.indices ? "\"$SLURM_ARRAY_TASK_ID\"" : parts->str, NULL);
    g_autofree char *files =
        g_strdup_printf("2>>%s.messages >>%s.events <%s.order", stem, stem, stem);
    g_autofree char *script = script_new(slurm->program, NULL, files);
    g_autofree char *path = g_build_filename(spool, SCRIPT_FILE, NULL);
    submission.script = path;
    char *job =
        g_file_set_contents(path, script, -1, error) ? slurm_submit(&submission, error) : NULL;
    g_unlink(path);
    return job;
}

static void add_task(Slurm *slurm, RemoteTask *remote, const char *spool, const char *job) {
    Task task = {.remote = remote, .spool = g_strdup(spool), .job = g_strdup(job)};
    g_ptr_array_add(slurm->tasks, g_memdup2(&task, sizeof task));
    slurm->changed_us = g_get_monotonic_time();
}

void slurm_send(Slurm *slurm, const Target *target, const char *node, const json_t *instructions,
                const GPtrArray *remotes) {
    RemoteTask *first = remotes->pdata[0];
    g_autofree char *spool = spool_of(first->inbox);
    g_autoptr(GError) error = NULL;
    Submission submission = {target, slurm->roster->time_limit, node, NULL, NULL};
    g_autofree char *id = write_instructions(spool, instructions, remotes, &error)
                              ? submit(slurm, submission, spool, remotes, &error)
                              : NULL;
    if (id)
        g_ptr_array_add(first->messages, g_strdup_printf("submitted job %s%s%s", id,
                                                         node ? " for " : "", node ?: ""));
    for (guint i = 0; i < remotes->len; i++) {
        RemoteTask *remote = remotes->pdata[i];
        if (!id) {
            remote_task_end(remote, error->message);
            spool_remove(spool, remote->part);
            continue;
        }
        g_autofree char *job =
            remotes->len > 1 ? g_strdup_printf("%s_%u", id, remote->part) : g_strdup(id);
        add_task(slurm, remote, spool, job);
        g_autoptr(GError) unnoted = NULL;
        remote->broken = !spool_write(spool, remote->part, "job", job, &unnoted);
        remote->failure = unnoted ? g_strdup(unnoted->message) : NULL;
    }
}

void slurm_adopt(Slurm *slurm, Inbox *inbox, GPtrArray *remotes) {
    g_autofree char *spool = spool_of(inbox);
    for (guint part = 1; part <= inbox_parts(inbox); part++) {
        g_autofree char *path = spool_file(spool, part, "job"), *job = NULL;
        if (!g_file_get_contents(path, &job, NULL, NULL))
            continue;
        RemoteTask *remote = remote_task_new(inbox, part);
        g_ptr_array_add(remote->messages, g_strdup_printf("taking over job %s", job));
        g_ptr_array_add(remotes, remote);
        add_task(slurm, remote, spool, job);
    }
}

/* The files are reopened each time, because only then does NFS show another machine's writes. */
static void read_streams(Task *task) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        g_autofree char *path =
            spool_file(task->spool, task->remote->part, STREAM_SUFFIXES[stream]);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        lseek(file, task->offsets[stream], SEEK_SET);
        while (remote_task_read(task->remote, stream, file))
            continue;
        task->offsets[stream] = lseek(file, 0, SEEK_CUR);
        close(file);
    }
}

static void cancel(Slurm *slurm, bool all) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    RemoteTask *last = NULL;
    for (guint i = 0; i < slurm->tasks->len; i++) {
        Task *task = slurm->tasks->pdata[i];
        if (task->cancelled || !(all || task->remote->broken))
            continue;
        task->cancelled = true;
        g_ptr_array_add(jobs, task->job);
        last = task->remote;
        slurm->changed_us = g_get_monotonic_time();
    }
    g_autoptr(GError) error = NULL;
    if (last && !slurm_cancel(jobs, &error))
        g_ptr_array_add(last->messages, g_strdup(error->message));
}

void slurm_stop(Slurm *slurm) {
    cancel(slurm, true);
}

static json_t *ask_queue_if_due(Slurm *slurm) {
    gint64 now_us = g_get_monotonic_time(), age_us = now_us - slurm->changed_us;
    if (slurm->tasks->len == 0 ||
        now_us - slurm->asked_us < CLAMP(age_us / AGE_PER_GAP, SHORTEST_GAP_US, LONGEST_GAP_US))
        return NULL;
    g_autoptr(GError) error = NULL;
    json_t *queue = slurm_queue(&error);
    slurm->asked_us = g_get_monotonic_time();
    if (!queue)
        g_ptr_array_add(((Task *)slurm->tasks->pdata[0])->remote->messages,
                        g_strconcat(error->message, "; still waiting", NULL));
    return queue;
}

static void end_task(Task *task, const char *state) {
    RemoteTask *remote = task->remote;
    bool is_silent = task->offsets[STREAM_EVENTS] == 0 && task->offsets[STREAM_MESSAGES] == 0;
    /* Slurm knows why a job was stopped and the node does not, so Slurm's reason is used. */
    if (!remote->broken && g_strcmp0(remote->failure, "interrupted") == 0)
        g_clear_pointer(&remote->failure, g_free);
    g_autofree char *cause = g_strdup_printf(
        "job %s ended%s%s%s", task->job, *state ? " as " : "", state,
        is_silent && g_str_equal(state, "FAILED")
            ? " and returned nothing (the result folder must be on a file system that nodes share)"
            : "");
    remote_task_end(remote, cause);
    if (!remote->broken) /* after a full disk, say, --resume reads the spool again */
        spool_remove(task->spool, remote->part);
}

/* `queue` was fetched before the streams are read, so no output of an ended job is missed. */
static bool follow(Task *task, const json_t *queue) {
    RemoteTask *remote = task->remote;
    read_streams(task);
    const json_t *entry = json_object_get(queue, task->job);
    const char *state = member_text(entry, "state");
    if (remote->done || (queue && (!entry || slurm_state_is_final(state)))) {
        end_task(task, state);
        return false;
    }
    if (queue || remote->node)
        g_clear_pointer(&remote->waits_for, g_free);
    if (!remote->node && g_str_equal(state, "PENDING"))
        remote->waits_for = g_strdup(member_text(entry, "reason"));
    return true;
}

void slurm_poll(Slurm *slurm, int wait_ms) {
    poll(NULL, 0, wait_ms);
    g_autoptr(json_t) queue = ask_queue_if_due(slurm);
    for (guint i = slurm->tasks->len; i-- > 0;)
        if (!follow(slurm->tasks->pdata[i], queue))
            g_ptr_array_remove_index(slurm->tasks, i);
    cancel(slurm, false);
}
