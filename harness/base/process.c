#include "harness/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platforms/probes/clock.h"

enum {
    OUT_TAIL_BYTES = 16 * 1024 * 1024, /* an answer with the counters of 1,024 threads fits */
    ERR_TAIL_BYTES = 2000,
    PIPE_BYTES = 64 * 1024,
    LARGEST_PIPE_BYTES = 1024 * 1024,
};

#define LONGEST_S 1e9

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interruption;

static void note_signal(int number) {
    if (number != SIGCHLD)
        interruption = number;
}

static void handle_interruptions(void (*handler)(int)) {
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        struct sigaction current;
        sigaction(interruptions[i], NULL, &current);
        /* nohup ignores SIGHUP, and means it. */
        if (interruptions[i] != SIGHUP || current.sa_handler != SIG_IGN)
            signal(interruptions[i], handler);
    }
}

void process_catch_interruptions(void) {
    interruption = 0;
    handle_interruptions(note_signal);
}

int process_release_interruptions(void) {
    handle_interruptions(SIG_DFL);
    int number = interruption;
    interruption = 0;
    return number;
}

bool process_is_interrupted(void) {
    return interruption != 0;
}

typedef struct {
    pid_t driver;
    sigset_t mask; /* the driver's own, with no signal held back */
} Parent;

static void set_up_child(gpointer data) {
    const Parent *parent = data;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent->driver)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, &parent->mask, NULL);
}

static void keep_tail(GString *text, gsize bytes) {
    if (text->len > bytes)
        g_string_erase(text, 0, (gssize)(text->len - bytes));
}

/* Reads once from a pipe, and closes it at its end. Returns whether there was anything. */
static bool read_pipe(struct pollfd *pipe, GString *text, gsize tail_bytes) {
    if (pipe->fd < 0)
        return false;
    gsize length = text->len;
    g_string_set_size(text, length + PIPE_BYTES);
    ssize_t got = read(pipe->fd, text->str + length, PIPE_BYTES);
    if (got == 0) {
        close(pipe->fd);
        pipe->fd = -1;
    }
    g_string_truncate(text, length + (gsize)MAX(got, 0));
    if (text->len > 2 * tail_bytes)
        keep_tail(text, tail_bytes);
    return got > 0;
}

static bool read_pipes(struct pollfd pipes[2], Process *process) {
    bool got_out = read_pipe(&pipes[0], process->out, OUT_TAIL_BYTES);
    bool got_err = read_pipe(&pipes[1], process->err, ERR_TAIL_BYTES);
    return got_out || got_err;
}

/* Leaves the child unreaped, so that its process group's id can't be reused before the kill. */
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Returns false if the child is still running, at the deadline or after an interruption. */
static bool await(pid_t child, struct pollfd pipes[2], uint64_t deadline_ns, const sigset_t *mask,
                  Process *process) {
    for (;;) {
        /* ppoll lets no signal in while a pipe is ready, as under a flood of output. */
        sigset_t held;
        sigprocmask(SIG_SETMASK, mask, &held);
        sigprocmask(SIG_SETMASK, &held, NULL);
        if (has_ended(child))
            return true;
        uint64_t now_ns = clock_now_ns();
        if (interruption || now_ns >= deadline_ns)
            return false;
        uint64_t left_ns = deadline_ns - now_ns;
        struct timespec left = {(time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S)};
        ppoll(pipes, 2, &left, mask);
        read_pipes(pipes, process);
    }
}

static uint64_t ns_from_now(double seconds) {
    return clock_now_ns() + (uint64_t)(MIN(seconds, LONGEST_S) * (double)NS_PER_S);
}

static bool await_watching(pid_t child, struct pollfd pipes[2], uint64_t deadline_ns,
                           const ProcessOptions *options, const sigset_t *mask, Process *process) {
    uint64_t period_ns = (uint64_t)(options->period_s * (double)NS_PER_S), next_ns = clock_now_ns();
    while (options->watch && next_ns < deadline_ns && !interruption) {
        options->watch(child, options->data);
        next_ns = period_ns ? MAX(next_ns + period_ns, clock_now_ns()) : deadline_ns;
        if (await(child, pipes, MIN(next_ns, deadline_ns), mask, process))
            return true;
    }
    return await(child, pipes, deadline_ns, mask, process);
}

/* A second interruption cuts the grace short. */
static void ask_to_end(pid_t child, struct pollfd pipes[2], double grace_s, const sigset_t *mask,
                       Process *process) {
    int first = interruption;
    interruption = 0;
    kill(-child, SIGTERM);
    await(child, pipes, ns_from_now(grace_s), mask, process);
    interruption = first ?: interruption;
}

static bool supervise(const char *const *argv, double timeout_s, const ProcessOptions *options,
                      Parent *parent, Process *process, GError **error) {
    struct pollfd pipes[2] = {{.fd = -1, .events = POLLIN}, {.fd = -1, .events = POLLIN}};
    GPid child = 0;
    uint64_t deadline_ns = ns_from_now(timeout_s);
    int output = options->output_fd ?: -1;
    if (!g_spawn_async_with_pipes_and_fds(
            options->dir, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
            set_up_child, parent, -1, output, output, &options->extra_fd, &options->extra_fd_as,
            options->extra_fd ? 1 : 0, &child, NULL, output < 0 ? &pipes[0].fd : NULL,
            output < 0 ? &pipes[1].fd : NULL, error))
        return false;
    for (int i = 0; output < 0 && i < 2; i++)
        fcntl(pipes[i].fd, F_SETFL, O_NONBLOCK);

    bool ended = await_watching(child, pipes, deadline_ns, options, &parent->mask, process);
    if (!ended && options->grace_s > 0)
        ask_to_end(child, pipes, options->grace_s, &parent->mask, process);
    kill(-child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    process->end = !ended              ? PROCESS_TIMED_OUT
                   : WIFEXITED(status) ? PROCESS_EXITED
                                       : PROCESS_SIGNALLED;
    process->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);

    /* Bounded, since a process that left the group may still be writing. */
    for (int reads = 0; reads <= LARGEST_PIPE_BYTES / PIPE_BYTES; reads++)
        if (!read_pipes(pipes, process))
            break;
    keep_tail(process->err, ERR_TAIL_BYTES);
    for (int i = 0; i < 2; i++)
        if (pipes[i].fd >= 0)
            close(pipes[i].fd);
    return true;
}

bool process_run(const char *const *argv, double timeout_s, Process *process, GError **error) {
    return process_run_with(argv, timeout_s, &(ProcessOptions){0}, process, error);
}

bool process_run_with(const char *const *argv, double timeout_s, const ProcessOptions *options,
                      Process *process, GError **error) {
    process->out = g_string_new(NULL);
    process->err = g_string_new(NULL);

    /* Signals are held back except inside ppoll, so none falls between a test and the sleep. */
    Parent parent = {.driver = getpid()};
    sigset_t held, inherited;
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++)
        sigaddset(&held, interruptions[i]);
    sigprocmask(SIG_BLOCK, &held, &inherited);
    parent.mask = inherited;
    sigdelset(&parent.mask, SIGCHLD);
    struct sigaction wake = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, before;
    sigaction(SIGCHLD, &wake, &before);

    int earlier = interruption;
    if (options->cleans_up)
        interruption = 0;
    bool ran = !interruption && supervise(argv, timeout_s, options, &parent, process, error);
    interruption = earlier ?: interruption;

    sigaction(SIGCHLD, &before, NULL);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    /* A batch system signals the worker too, and that is no crash. */
    if (!interruption || options->cleans_up)
        return ran;
    g_clear_error(error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
    return false;
}

void process_clear(Process *process) {
    if (process->out) {
        g_string_free(process->out, TRUE);
        g_string_free(process->err, TRUE);
    }
    *process = (Process){0};
}
