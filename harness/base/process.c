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
#include "platforms/threads.h"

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

/* What process_hold_signals() changed. */
static struct {
    pid_t driver;
    sigset_t inherited, while_asleep;
    struct sigaction on_child;
} held;

/* Signals are held back except inside ppoll, so none falls between a test and the sleep. */
void process_hold_signals(void) {
    held.driver = getpid();
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++)
        sigaddset(&signals, interruptions[i]);
    sigprocmask(SIG_BLOCK, &signals, &held.inherited);
    held.while_asleep = held.inherited;
    sigdelset(&held.while_asleep, SIGCHLD);
    struct sigaction wake = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigaction(SIGCHLD, &wake, &held.on_child);
}

void process_restore_signals(void) {
    sigaction(SIGCHLD, &held.on_child, NULL);
    sigprocmask(SIG_SETMASK, &held.inherited, NULL);
}

bool process_check_interruption(GError **error) {
    if (!interruption)
        return true;
    g_clear_error(error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
    return false;
}

static void set_up_child(gpointer options) {
    if (((const ProcessOptions *)options)->small_pages)
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != held.driver)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, &held.while_asleep, NULL);
}

bool process_start(const char *const *argv, const ProcessOptions *options, Process *process,
                   GError **error) {
    *process = (Process){.out = g_string_new(NULL), .err = g_string_new(NULL), .pipes = {-1, -1}};
    int output = options->output_fd ?: -1;
    if (!g_spawn_async_with_pipes_and_fds(
            options->dir, argv, options->environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, set_up_child, (gpointer)options, -1,
            output, output, &options->extra_fd, &options->extra_fd_as, options->extra_fd ? 1 : 0,
            &process->id, NULL, output < 0 ? &process->pipes[0] : NULL,
            output < 0 ? &process->pipes[1] : NULL, error))
        return false;
    for (int i = 0; output < 0 && i < 2; i++)
        fcntl(process->pipes[i], F_SETFL, O_NONBLOCK);
    return true;
}

static void keep_tail(GString *text, gsize bytes) {
    if (text->len > bytes)
        g_string_erase(text, 0, (gssize)(text->len - bytes));
}

/* Reads once from a pipe, and closes it at its end. Returns whether there was anything. */
static bool read_pipe(int *pipe, GString *text, gsize tail_bytes) {
    if (*pipe < 0)
        return false;
    gsize length = text->len;
    g_string_set_size(text, length + PIPE_BYTES);
    ssize_t got = read(*pipe, text->str + length, PIPE_BYTES);
    if (got == 0) {
        close(*pipe);
        *pipe = -1;
    }
    g_string_truncate(text, length + (gsize)MAX(got, 0));
    if (text->len > 2 * tail_bytes)
        keep_tail(text, tail_bytes);
    return got > 0;
}

static bool read_pipes(Process *process) {
    bool got_out = read_pipe(&process->pipes[0], process->out, OUT_TAIL_BYTES);
    bool got_err = read_pipe(&process->pipes[1], process->err, ERR_TAIL_BYTES);
    return got_out || got_err;
}

/* Leaves the child unreaped, so that its process group's id can't be reused before the kill. */
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ProcessEvent process_await(Process *process, int fd, uint64_t deadline_ns) {
    for (;;) {
        /* ppoll lets no signal in while a pipe is ready, as under a flood of output. */
        sigset_t blocked;
        sigprocmask(SIG_SETMASK, &held.while_asleep, &blocked);
        sigprocmask(SIG_SETMASK, &blocked, NULL);
        if (has_ended(process->id))
            return PROCESS_ENDED;
        uint64_t now_ns = clock_now_ns();
        if (interruption || now_ns >= deadline_ns)
            return PROCESS_RUNS;
        uint64_t left_ns = deadline_ns - now_ns;
        struct timespec left = {(time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S)};
        struct pollfd inputs[] = {
            {process->pipes[0], POLLIN, 0}, {process->pipes[1], POLLIN, 0}, {fd, POLLIN, 0}};
        ppoll(inputs, G_N_ELEMENTS(inputs), &left, &held.while_asleep);
        if (inputs[2].revents)
            return PROCESS_WROTE;
        if (inputs[0].revents || inputs[1].revents)
            read_pipes(process);
    }
}

void process_finish(Process *process) {
    bool ended = has_ended(process->id);
    if (!ended) {
        kill(-process->id, SIGSTOP);
        process_kill_descendants(process->id);
    }
    kill(-process->id, SIGKILL);
    int status = 0;
    waitpid(process->id, &status, 0);
    process->id = 0;
    process->end = !ended              ? PROCESS_TIMED_OUT
                   : WIFEXITED(status) ? PROCESS_EXITED
                                       : PROCESS_SIGNALLED;
    process->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);

    /* Bounded, since a process that left the group may still be writing. */
    for (int reads = 0; reads <= LARGEST_PIPE_BYTES / PIPE_BYTES; reads++)
        if (!read_pipes(process))
            break;
    keep_tail(process->err, ERR_TAIL_BYTES);
    for (int i = 0; i < 2; i++)
        if (process->pipes[i] >= 0)
            close(process->pipes[i]);
}

uint64_t process_ns_from_now(double seconds) {
    return clock_now_ns() + (uint64_t)(CLAMP(seconds, 0, LONGEST_S) * (double)NS_PER_S);
}

static bool await_watching(Process *process, uint64_t deadline_ns, const ProcessOptions *options) {
    uint64_t period_ns = (uint64_t)(options->period_s * (double)NS_PER_S), next_ns = clock_now_ns();
    while (options->watch && next_ns < deadline_ns && !interruption) {
        options->watch(process->id, options->data);
        next_ns = period_ns ? MAX(next_ns + period_ns, clock_now_ns()) : deadline_ns;
        if (process_await(process, -1, MIN(next_ns, deadline_ns)) == PROCESS_ENDED)
            return true;
    }
    return process_await(process, -1, deadline_ns) == PROCESS_ENDED;
}

/* A second interruption cuts the grace short. */
static void ask_to_end(Process *process, double grace_s) {
    int first = interruption;
    interruption = 0;
    kill(-process->id, SIGTERM);
    process_await(process, -1, process_ns_from_now(grace_s));
    interruption = first ?: interruption;
}

static bool supervise(const char *const *argv, double timeout_s, const ProcessOptions *options,
                      Process *process, GError **error) {
    uint64_t deadline_ns = process_ns_from_now(timeout_s);
    if (!process_start(argv, options, process, error))
        return false;
    bool ended = await_watching(process, deadline_ns, options);
    if (!ended && options->grace_s > 0)
        ask_to_end(process, options->grace_s);
    process_finish(process);
    process->end = ended ? process->end : PROCESS_TIMED_OUT;
    return true;
}

bool process_run(const char *const *argv, double timeout_s, Process *process, GError **error) {
    return process_run_with(argv, timeout_s, &(ProcessOptions){0}, process, error);
}

bool process_run_with(const char *const *argv, double timeout_s, const ProcessOptions *options,
                      Process *process, GError **error) {
    process_hold_signals();
    int earlier = interruption;
    if (options->cleans_up)
        interruption = 0;
    bool ran = !interruption && supervise(argv, timeout_s, options, process, error);
    interruption = earlier ?: interruption;
    process_restore_signals();
    /* A batch system signals the worker too, and that is no crash. */
    return (options->cleans_up || process_check_interruption(error)) && ran;
}

void process_clear(Process *process) {
    if (process->out) {
        g_string_free(process->out, TRUE);
        g_string_free(process->err, TRUE);
    }
    *process = (Process){0};
}
