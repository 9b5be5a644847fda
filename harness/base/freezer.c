#include "harness/base/freezer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "platforms/threads.h"
#include "results/base/error.h"

enum { POLL_US = 10 };

typedef struct {
    pid_t process, id;
    uint64_t cpu_ns; /* when it was last stopped */
} Thread;

struct Freezer {
    GPid group;
    GArray *threads; /* Thread, as of the last stop */
    int page_fd, lifeline[2];
    _Atomic uint64_t *stopped_ns; /* shared with the group, which reads it only while it runs */
    uint64_t attached_at_ns, continued_at_ns;
    uint64_t stopped_at_ns; /* 0 while it runs */
};

Freezer *freezer_new(GError **error) {
    Freezer *freezer = g_new(Freezer, 1);
    *freezer = (Freezer){.threads = g_array_new(FALSE, FALSE, sizeof(Thread)),
                         .page_fd = memfd_create("stopped", MFD_CLOEXEC),
                         .lifeline = {-1, -1},
                         .stopped_ns = MAP_FAILED};
    if (ftruncate(freezer->page_fd, sizeof *freezer->stopped_ns) == 0 &&
        pipe2(freezer->lifeline, O_CLOEXEC) == 0)
        freezer->stopped_ns = mmap(NULL, sizeof *freezer->stopped_ns, PROT_READ | PROT_WRITE,
                                   MAP_SHARED, freezer->page_fd, 0);
    /* Without this file, a worker's JVM could not be found. */
    static const char CHILDREN[] = "/proc/thread-self/children";
    if (freezer->stopped_ns != MAP_FAILED && access(CHILDREN, R_OK) == 0)
        return freezer;
    results_fail_errno(error, "take turns without",
                       freezer->stopped_ns == MAP_FAILED ? "shared memory" : CHILDREN);
    freezer_free(freezer);
    return NULL;
}

void freezer_free(Freezer *freezer) {
    close(freezer->lifeline[0]);
    close(freezer->lifeline[1]);
    close(freezer->page_fd);
    if (freezer->stopped_ns != MAP_FAILED)
        munmap(freezer->stopped_ns, sizeof *freezer->stopped_ns);
    g_array_unref(freezer->threads);
    g_free(freezer);
}

/* A descriptor of the driver's has a name without spaces, which LD_PRELOAD can't quote, and that
 * name holds in every descendant. */
static char *path_of(int fd) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), fd);
}

GStrv freezer_share_clock(const Freezer *freezer, int clock_fd, GStrv environment) {
    g_autofree char *clock = path_of(clock_fd), *page = path_of(freezer->page_fd);
    g_autofree char *preload =
        g_strjoin(" ", clock, g_environ_getenv(environment, "LD_PRELOAD"), NULL);
    environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
    environment = g_environ_setenv(environment, TURN_CLOCK_VARIABLE, clock, TRUE);
    return g_environ_setenv(environment, TURN_STOPPED_VARIABLE, page, TRUE);
}

/* A stopped process can't notice that the driver has died. So the driver holds both ends of a pipe,
 * and when either is closed, the other's "signal for input or output" kills the group. */
void freezer_attach(Freezer *freezer, GPid group) {
    freezer->group = group;
    freezer->attached_at_ns = freezer->continued_at_ns = clock_now_ns();
    for (int i = 0; i < 2; i++) {
        fcntl(freezer->lifeline[i], F_SETOWN, -group);
        fcntl(freezer->lifeline[i], F_SETSIG, SIGKILL);
        fcntl(freezer->lifeline[i], F_SETFL, O_ASYNC);
    }
}

/* Stops every thread of the leader and of its descendants, and returns them. */
static GArray *await_threads(GPid group) {
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(processes, group);
    for (guint p = 0; p < processes->len; p++) {
        pid_t process = g_array_index(processes, pid_t, p);
        if (getpgid(process) != group)
            kill(process, SIGSTOP);
        g_autoptr(GArray) ids = threads_of(process);
        for (guint i = 0; i < ids->len; i++) {
            Thread thread = {process, g_array_index(ids, pid_t, i), 0};
            /* Whoever continued the thread in between, as a user can, must not hang the driver. */
            while (thread_is_runnable(thread.id) && tgkill(process, thread.id, SIGSTOP) == 0)
                g_usleep(POLL_US);
            thread_cpu_ns(thread.id, &thread.cpu_ns);
            thread_add_children(thread.id, processes);
            g_array_append_val(threads, thread);
        }
    }
    return threads;
}

/* The most CPU time that one thread has used since the last stop, or UINT64_MAX if one is new. Both
 * arrays have the threads that they share in the same order. */
static uint64_t most_cpu_ns(const GArray *before, const GArray *now) {
    uint64_t most_ns = 0;
    for (guint i = 0, b = 0; i < now->len; i++) {
        const Thread *thread = &g_array_index(now, Thread, i);
        while (b < before->len && g_array_index(before, Thread, b).id != thread->id)
            b++;
        if (b == before->len)
            return UINT64_MAX;
        most_ns = MAX(most_ns, thread->cpu_ns - g_array_index(before, Thread, b).cpu_ns);
    }
    return most_ns;
}

/* A signal to a process goes to one of its threads, which may wait milliseconds for a CPU while the
 * others run on. A signal to each thread halts the running ones at once, and so ends the turn.
 * Sleeping threads then still need a CPU to stop on, and that wait is not charged. A thread that
 * ran on, because it was new or inside a long system call, lengthens the turn. */
void freezer_stop(Freezer *freezer) {
    for (guint i = 0; i < freezer->threads->len; i++) {
        const Thread *thread = &g_array_index(freezer->threads, Thread, i);
        tgkill(thread->process, thread->id, SIGSTOP);
    }
    kill(-freezer->group, SIGSTOP);
    uint64_t signalled_ns = clock_now_ns() - freezer->continued_at_ns;
    GArray *threads = await_threads(freezer->group);
    uint64_t confirmed_ns = clock_now_ns() - freezer->continued_at_ns;
    uint64_t busiest_ns = most_cpu_ns(freezer->threads, threads);
    freezer->stopped_at_ns =
        freezer->continued_at_ns + CLAMP(busiest_ns, signalled_ns, confirmed_ns);
    g_array_unref(freezer->threads);
    freezer->threads = threads;
}

void freezer_continue(Freezer *freezer) {
    freezer->continued_at_ns = clock_now_ns();
    *freezer->stopped_ns += freezer->continued_at_ns - freezer->stopped_at_ns;
    freezer->stopped_at_ns = 0;
    for (guint i = 0; i < freezer->threads->len; i++) {
        const Thread *thread = &g_array_index(freezer->threads, Thread, i);
        if (thread->id == thread->process && getpgid(thread->process) != freezer->group)
            kill(thread->process, SIGCONT);
    }
    kill(-freezer->group, SIGCONT);
}

double freezer_own_s(const Freezer *freezer) {
    uint64_t now_ns = freezer->stopped_at_ns ?: clock_now_ns();
    return (double)(now_ns - freezer->attached_at_ns - *freezer->stopped_ns) / (double)NS_PER_S;
}
