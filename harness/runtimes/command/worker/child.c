#include "harness/runtimes/command/worker/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "harness/runtimes/worker/reply.h"
#include "platforms/probes/binding.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "platforms/threads.h"

/* A shell gives this status for a program that it can't run. */
enum { STATUS_NOT_RUN = 127, MOST_CHILDREN = 3 };

static Child *children[MOST_CHILDREN];
static guint child_count;
static GArray *helpers;
static struct rusage usage;
static sigset_t awaited;

/* SIGTERM tells that the driver has died, and leaves time to end the rest. */
void children_adopt(void) {
    helpers = g_array_new(FALSE, FALSE, sizeof(pid_t));
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    fcntl(TURN_FD, F_SETFD, FD_CLOEXEC);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0)
        reply_status("crash", "the command's processes can't be followed: %s", g_strerror(errno));
}

static _Noreturn void give_up(const char *what) {
    dprintf(STDERR_FILENO, "%s: %s\n", what, g_strerror(errno));
    _exit(STATUS_NOT_RUN);
}

static void redirect(int from, int to, const char *name) {
    if (from < 0 || dup2(from, to) < 0)
        give_up(name);
}

static void confine(const GArray *cpus) {
    cpu_set_t mask[BINDING_MAX_CPUS / CPU_SETSIZE];
    CPU_ZERO_S(sizeof mask, mask);
    for (guint i = 0; i < cpus->len; i++)
        CPU_SET_S(g_array_index(cpus, unsigned, i), sizeof mask, mask);
    if (cpus->len > 0 && sched_setaffinity(0, sizeof mask, mask) != 0)
        give_up("pinning");
}

static _Noreturn void become(const Child *child, int gate) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    redirect(child->err < 0 ? nothing : child->err, STDERR_FILENO, "standard error");
    redirect(child->out < 0 ? nothing : child->out, STDOUT_FILENO, "standard output");
    if (child->is_helper)
        setpgid(0, 0);
    /* A fleet's node may lack the folder in which the run was asked for. */
    if (chdir(child->directory) != 0 && errno != ENOENT)
        give_up(child->directory);
    redirect(child->input ? open(child->input, O_RDONLY | O_CLOEXEC) : nothing, STDIN_FILENO,
             child->input);
    confine(child->cpus);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
    environ = child->environment;
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    *child->fork_kib = own.ru_maxrss;
    char go = 0;
    if (read(gate, &go, 1) != 1)
        _exit(STATUS_NOT_RUN);
    execvp(child->argv[0], child->argv);
    give_up(child->argv[0]);
}

void child_fork(Child *child) {
    int gate[2];
    g_assert(child_count < MOST_CHILDREN);
    child->fork_kib = mmap(NULL, sizeof *child->fork_kib, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child->fork_kib == MAP_FAILED || pipe2(gate, O_CLOEXEC) != 0 || (child->id = fork()) < 0)
        reply_status("crash", "the system refused a process: %s", g_strerror(errno));
    if (child->id == 0) {
        close(gate[1]);
        become(child, gate[0]);
    }
    close(gate[0]);
    child->gate = gate[1];
    children[child_count++] = child;
    if (child->is_helper)
        g_array_append_val(helpers, child->id);
}

/* A child that gave up has closed its end, and its status tells why. */
void child_release(Child *child) {
    ssize_t written G_GNUC_UNUSED = write(child->gate, "", 1);
    close(child->gate);
}

static void add_usage(const struct rusage *more) {
    timeradd(&usage.ru_utime, &more->ru_utime, &usage.ru_utime);
    timeradd(&usage.ru_stime, &more->ru_stime, &usage.ru_stime);
    usage.ru_maxrss = MAX(usage.ru_maxrss, more->ru_maxrss);
    usage.ru_minflt += more->ru_minflt;
    usage.ru_majflt += more->ru_majflt;
    usage.ru_nvcsw += more->ru_nvcsw;
    usage.ru_nivcsw += more->ru_nivcsw;
}

static bool is_helper(pid_t process) {
    for (guint i = 0; i < helpers->len; i++)
        if (g_array_index(helpers, pid_t, i) == process ||
            g_array_index(helpers, pid_t, i) == getpgid(process))
            return true;
    return false;
}

/* A process is looked at before it is reaped, since afterwards it has no group to tell whose it is.
 */
static void reap(void) {
    for (siginfo_t ended = {0};
         waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid;
         ended.si_pid = 0) {
        bool is_measured = !is_helper(ended.si_pid);
        int status = 0;
        struct rusage own;
        wait4(ended.si_pid, &status, 0, &own);
        if (is_measured)
            add_usage(&own);
        for (guint i = 0; i < child_count; i++) {
            if (children[i]->id == ended.si_pid) {
                children[i]->has_ended = true;
                children[i]->status = status;
            }
        }
    }
}

void children_await(uint64_t timeout_ns) {
    struct timespec timeout = {(time_t)(timeout_ns / NS_PER_S), (long)(timeout_ns % NS_PER_S)};
    if (sigtimedwait(&awaited, NULL, &timeout) == SIGTERM) {
        children_end();
        reply_crash("terminated");
    }
    reap();
}

void children_end(void) {
    process_kill_descendants(getpid());
    reap();
}

GArray *children_helpers(void) {
    return helpers;
}

const struct rusage *children_usage(void) {
    return &usage;
}

int child_file(void) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("gcstress-XXXXXX", &path, &error);
    if (file < 0)
        reply_status("error", "%s", error->message);
    g_unlink(path);
    fcntl(file, F_SETFD, FD_CLOEXEC);
    fcntl(file, F_SETFL, O_APPEND);
    return file;
}

GBytes *child_file_read(int file) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, &error);
    if (!mapped)
        reply_status("crash", "the command's output can't be read: %s", error->message);
    return g_mapped_file_get_bytes(mapped);
}

char *child_failure(const Child *child) {
    if (WIFSIGNALED(child->status))
        return g_strdup_printf("died of signal %d (%s)", WTERMSIG(child->status),
                               g_strsignal(WTERMSIG(child->status)));
    return WEXITSTATUS(child->status)
               ? g_strdup_printf("exited with status %d", WEXITSTATUS(child->status))
               : NULL;
}
