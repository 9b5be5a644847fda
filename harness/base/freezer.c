#include "harness/base/freezer.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platforms/probes/binding.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "platforms/threads.h"
#include "results/base/error.h"

enum { POLL_US = 10 };

typedef struct {
    pid_t process, id;
    uint64_t cpu_ns; /* when it was last stopped */
} Thread;

/* A stopped process can't notice that the driver has died. So the driver holds both ends of a pipe,
 * and when either is closed, the other's "signal for input or output" kills a process group. */
typedef struct {
    pid_t group;
    int ends[2];
} Lifeline;

static void lifeline_tie(Lifeline *lifeline, pid_t group) {
    lifeline->group = group;
    for (int i = 0; i < 2; i++) {
        fcntl(lifeline->ends[i], F_SETOWN, -group);
        fcntl(lifeline->ends[i], F_SETSIG, SIGKILL);
        fcntl(lifeline->ends[i], F_SETFL, O_ASYNC);
    }
}

static void lifeline_cut(gpointer lifeline) {
    close(((Lifeline *)lifeline)->ends[0]);
    close(((Lifeline *)lifeline)->ends[1]);
}

struct Freezer {
    GPid group;
    GArray *threads;   /* Thread, as of the last stop */
    pid_t lone_thread; /* used nearly all the CPU time of the last turn; or 0 */
    Lifeline lifeline;
    GArray *strays; /* Lifeline, for each other group that descendants have formed */
    int page_fd;
    _Atomic uint64_t *stopped_ns; /* shared with the group, which reads it only while it runs */
    uint64_t attached_at_ns, continued_at_ns;
    uint64_t stopped_at_ns; /* 0 while it runs */
};

Freezer *freezer_new(GError **error) {
    Freezer *freezer = g_new(Freezer, 1);
    *freezer = (Freezer){.threads = g_array_new(FALSE, FALSE, sizeof(Thread)),
                         .page_fd = memfd_create("stopped", MFD_CLOEXEC),
                         .lifeline.ends = {-1, -1},
                         .strays = g_array_new(FALSE, FALSE, sizeof(Lifeline)),
                         .stopped_ns = MAP_FAILED};
    g_array_set_clear_func(freezer->strays, lifeline_cut);
    if (ftruncate(freezer->page_fd, sizeof *freezer->stopped_ns) == 0 &&
        pipe2(freezer->lifeline.ends, O_CLOEXEC) == 0)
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
    lifeline_cut(&freezer->lifeline);
    g_array_unref(freezer->strays);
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

void freezer_attach(Freezer *freezer, GPid group) {
    freezer->group = group;
    freezer->attached_at_ns = freezer->continued_at_ns = clock_now_ns();
    lifeline_tie(&freezer->lifeline, group);
}

/* A process that has left the group needs a lifeline of its own. Those of groups that have ended
 * are dropped when a new one is needed. */
static void stop_stray(Freezer *freezer, pid_t process, pid_t group) {
    GArray *strays = freezer->strays;
    bool is_tied = group <= 0 || group == getpgrp();
    for (guint i = 0; i < strays->len; i++)
        is_tied |= g_array_index(strays, Lifeline, i).group == group;
    for (guint i = strays->len; !is_tied && i-- > 0;)
        if (kill(-g_array_index(strays, Lifeline, i).group, 0) != 0)
            g_array_remove_index_fast(strays, i);
    Lifeline lifeline;
    if (!is_tied && pipe2(lifeline.ends, O_CLOEXEC) == 0) {
        lifeline_tie(&lifeline, group);
        g_array_append_val(strays, lifeline);
    }
    kill(process, SIGSTOP);
}

/* Stops every thread of the leader and of its descendants, and returns them. */
static GArray *await_threads(Freezer *freezer) {
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(processes, freezer->group);
    for (guint p = 0; p < processes->len; p++) {
        pid_t process = g_array_index(processes, pid_t, p), group = getpgid(process);
        if (group != freezer->group)
            stop_stray(freezer, process, group);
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

static pid_t find_lone_thread(const GArray *before, const GArray *now) {
    const double lone_share = 0.9;
    uint64_t most_ns = 0, sum_ns = 0;
    pid_t busiest = 0;
    for (guint i = 0, b = 0; i < now->len; i++) {
        const Thread *thread = &g_array_index(now, Thread, i);
        guint same = b;
        while (same < before->len && g_array_index(before, Thread, same).id != thread->id)
            same++;
        b = same < before->len ? same : b;
        uint64_t used_ns =
            thread->cpu_ns - (same < before->len ? g_array_index(before, Thread, same).cpu_ns : 0);
        busiest = used_ns > most_ns ? thread->id : busiest;
        most_ns = MAX(most_ns, used_ns);
        sum_ns += used_ns;
    }
    return (double)most_ns >= lone_share * (double)sum_ns ? busiest : 0;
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
    GArray *threads = await_threads(freezer);
    uint64_t confirmed_ns = clock_now_ns() - freezer->continued_at_ns;
    uint64_t busiest_ns = most_cpu_ns(freezer->threads, threads);
    freezer->stopped_at_ns =
        freezer->continued_at_ns + CLAMP(busiest_ns, signalled_ns, confirmed_ns);
    freezer->lone_thread = find_lone_thread(freezer->threads, threads);
    g_array_unref(freezer->threads);
    freezer->threads = threads;
}

int freezer_lone_cpu(const Freezer *freezer) {
    uint64_t cpu = 0;
    return freezer->lone_thread && thread_last_cpu(freezer->lone_thread, &cpu) ? (int)cpu : -1;
}

typedef struct {
    cpu_set_t sets[BINDING_MAX_CPUS / CPU_SETSIZE];
} Mask;

/* Whatever the thread started while it was confined has inherited that, and is freed too. */
static void unconfine(const Freezer *freezer, const Mask *confined, const Mask *own) {
    sched_setaffinity(freezer->lone_thread, sizeof *own, own->sets);
    g_autoptr(GArray) processes = process_descendants(freezer->group, NULL);
    g_array_append_val(processes, freezer->group);
    for (guint p = 0; p < processes->len; p++) {
        g_autoptr(GArray) ids = threads_of(g_array_index(processes, pid_t, p));
        for (guint i = 0; i < ids->len; i++) {
            pid_t id = g_array_index(ids, pid_t, i);
            bool is_new = true;
            for (guint old = 0; old < freezer->threads->len; old++)
                is_new &= g_array_index(freezer->threads, Thread, old).id != id;
            Mask mask = {0};
            if (is_new && sched_getaffinity(id, sizeof mask, mask.sets) == 0 &&
                CPU_EQUAL_S(sizeof mask, mask.sets, confined->sets))
                sched_setaffinity(id, sizeof *own, own->sets);
        }
    }
}

/* The kernel wakes a thread where it last ran. Confining it for the moment of waking moves it, and
 * it then stays by itself, so this is rare. */
void freezer_continue(Freezer *freezer, int cpu) {
    Mask own = {0}, confined = {0};
    int last_cpu = cpu < 0 ? -1 : freezer_lone_cpu(freezer);
    bool moves = last_cpu >= 0 && last_cpu != cpu &&
                 sched_getaffinity(freezer->lone_thread, sizeof own, own.sets) == 0 &&
                 CPU_ISSET_S((size_t)cpu, sizeof own, own.sets);
    if (moves) {
        CPU_SET_S((size_t)cpu, sizeof confined, confined.sets);
        sched_setaffinity(freezer->lone_thread, sizeof confined, confined.sets);
    }
    freezer->continued_at_ns = clock_now_ns();
    *freezer->stopped_ns += freezer->continued_at_ns - freezer->stopped_at_ns;
    freezer->stopped_at_ns = 0;
    for (guint i = 0; i < freezer->threads->len; i++) {
        const Thread *thread = &g_array_index(freezer->threads, Thread, i);
        if (thread->id == thread->process && getpgid(thread->process) != freezer->group)
            kill(thread->process, SIGCONT);
    }
    kill(-freezer->group, SIGCONT);
    if (moves)
        unconfine(freezer, &confined, &own);
}

double freezer_own_s(const Freezer *freezer) {
    uint64_t now_ns = freezer->stopped_at_ns ?: clock_now_ns();
    return (double)(now_ns - freezer->attached_at_ns - *freezer->stopped_ns) / (double)NS_PER_S;
}
