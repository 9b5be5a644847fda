#include "harness/fleet/ssh.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/fleet/script.h"
#include "results/base/error.h"

/* These options allow no prompts, and detect a host that loses power and so closes no connection.
 * PARALLEL_SSH overrides them, since it comes first and ssh uses the first value. */
#define SSH_OPTIONS " -T -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=30"

struct Ssh {
    char *parallel, *command, *program, *other_program;
    GPtrArray *calls; /* Call */
};

typedef struct {
    RemoteTask *remote;
    GPid parallel;
    int pipes[STREAM_COUNT]; /* -1 once closed */
    gint64 deadline_us;
    const char *cause; /* not NULL: why it was told to stop */
} Call;

static void call_free(gpointer data) {
    Call *call = data;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        if (call->pipes[stream] >= 0)
            close(call->pipes[stream]);
    kill(-call->parallel, SIGKILL);
    waitpid(call->parallel, NULL, 0);
    g_free(call);
}

Ssh *ssh_new(const Roster *roster, GError **error) {
    g_autofree char *parallel = g_find_program_in_path("parallel");
    if (!parallel) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
                    "--hosts needs GNU parallel on this machine (install the package parallel)");
        return NULL;
    }
    const char *chosen = g_getenv("PARALLEL_SSH");
    Ssh *ssh = g_new(Ssh, 1);
    *ssh = (Ssh){g_steal_pointer(&parallel),
                 g_strconcat(chosen && *chosen ? chosen : "ssh", SSH_OPTIONS, NULL),
                 g_strdup(roster->remote_path ?: "gcstress"),
                 roster->remote_path ? NULL : g_file_read_link("/proc/self/exe", NULL),
                 g_ptr_array_new_with_free_func(call_free)};
    return ssh;
}

void ssh_free(Ssh *ssh) {
    g_ptr_array_unref(ssh->calls);
    g_free(ssh->parallel);
    g_free(ssh->command);
    g_free(ssh->program);
    g_free(ssh->other_program);
    g_free(ssh);
}

/* On SIGTERM, GNU parallel ends its jobs. */
static void set_up_child(gpointer unused G_GNUC_UNUSED) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* The script is the input of a plain `sh`, so that neither GNU parallel, which would expand {} and
 * run {= =}, nor the login shell sees any of the user's text. */
static bool start(const Ssh *ssh, const char *host, const char *script, Call *call,
                  GError **error) {
    int input = memfd_create("script", MFD_CLOEXEC);
    if (input < 0)
        return results_fail_errno(error, "make", "a file in memory");
    /* GNU parallel takes no NAME:PORT before 2022, so the port goes to ssh itself. */
    g_auto(GStrv) name_and_port = g_strsplit(host, ":", 2);
    g_autofree char *login = g_strconcat("1/", name_and_port[0], NULL);
    g_autofree char *command = g_strjoin(" -p ", ssh->command, name_and_port[1], NULL);
    g_autofree char *one_block = g_strdup_printf("%zu", strlen(script) + 1);
    const char *argv[] = {ssh->parallel, "--plain",    "--will-cite", "--ungroup", "--ssh",
                          command,       "--sshlogin", login,         "--pipe",    "--block",
                          one_block,     "exec sh",    NULL};
    bool started = ((dprintf(input, "%s", script) >= 0 && lseek(input, 0, SEEK_SET) == 0) ||
                    results_fail_errno(error, "write", "a file in memory")) &&
                   g_spawn_async_with_pipes_and_fds(
                       NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                       set_up_child, NULL, input, -1, -1, NULL, NULL, 0, &call->parallel, NULL,
                       &call->pipes[STREAM_EVENTS], &call->pipes[STREAM_MESSAGES], error);
    close(input);
    return started;
}

void ssh_send(Ssh *ssh, const char *host, const json_t *instruction, double limit_s,
              RemoteTask *remote) {
    g_autofree char *line = json_dumps(instruction, JSON_COMPACT);
    g_autofree char *input = g_strconcat("<<'ORDER'\n", line, "\nORDER", NULL);
    g_autofree char *script = script_new(ssh->program, ssh->other_program, input);
    gint64 deadline_us = g_get_monotonic_time() + (gint64)(limit_s * G_USEC_PER_SEC);
    Call call = {.remote = remote, .deadline_us = limit_s > 0 ? deadline_us : G_MAXINT64};
    g_autoptr(GError) error = NULL;
    if (start(ssh, host, script, &call, &error))
        g_ptr_array_add(ssh->calls, g_memdup2(&call, sizeof call));
    else
        remote_task_end(remote, error->message);
}

/* GNU parallel ignores SIGTERM while it starts, so the signal is repeated every second. */
static void stop(Call *call, const char *cause) {
    kill(call->parallel, SIGTERM);
    call->cause = call->cause ?: cause;
    call->deadline_us = g_get_monotonic_time() + G_USEC_PER_SEC;
}

void ssh_stop(Ssh *ssh) {
    for (guint i = 0; i < ssh->calls->len; i++)
        stop(ssh->calls->pdata[i], "interrupted");
}

/* Only a task's events tell how it went; GNU parallel's exit status does not. This does not wait
 * for the message pipe to close, since a shared connection's master may keep it open. */
static bool follow(Call *call, const struct pollfd pipes[STREAM_COUNT]) {
    RemoteTask *remote = call->remote;
    bool is_quiet = true;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        is_quiet &= !pipes[stream].revents;
        if (pipes[stream].revents && !remote_task_read(remote, stream, pipes[stream].fd)) {
            close(pipes[stream].fd);
            call->pipes[stream] = -1;
        }
    }
    if ((remote->broken && !call->cause) || g_get_monotonic_time() > call->deadline_us)
        stop(call, "it does not answer");
    bool is_closed = call->pipes[STREAM_EVENTS] < 0;
    if (!is_closed || (call->pipes[STREAM_MESSAGES] >= 0 && !is_quiet))
        return true;
    remote_task_end(remote, call->cause
                                ?: remote->node ? "it died, or the connection was lost"
                                                : "it returned nothing");
    return false;
}

void ssh_poll(Ssh *ssh, int wait_ms) {
    gsize count = ssh->calls->len;
    g_autofree struct pollfd *pipes = g_new0(struct pollfd, count * STREAM_COUNT + 1);
    for (gsize i = 0; i < count * STREAM_COUNT; i++) {
        const Call *call = ssh->calls->pdata[i / STREAM_COUNT];
        pipes[i] = (struct pollfd){.fd = call->pipes[i % STREAM_COUNT], .events = POLLIN};
    }
    if (poll(pipes, count * STREAM_COUNT, wait_ms) < 0)
        return;
    for (gsize i = count; i-- > 0;)
        if (!follow(ssh->calls->pdata[i], &pipes[i * STREAM_COUNT]))
            g_ptr_array_remove_index(ssh->calls, (guint)i);
}
