#include "platforms/threads.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"

/* A thread's own id serves for its process's. */
static bool read_line(pid_t id, const char *file, char text[KERNEL_LINE_BYTES]) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task/%d", id, id);
    return kernel_file_text(folder, file, "", text);
}

GArray *threads_of(pid_t process) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        pid_t id = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_array_append_val(ids, id);
    }
    return ids;
}

static bool is_among(pid_t id, const GArray *ids) {
    for (guint i = 0; ids && i < ids->len; i++)
        if (g_array_index(ids, pid_t, i) == id)
            return true;
    return false;
}

void thread_add_children(pid_t id, GArray *processes) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", id, id), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    for (char *at = text; at && g_ascii_isdigit(*at); at += *at == ' ') {
        pid_t child = (pid_t)g_ascii_strtoll(at, &at, 10);
        g_array_append_val(processes, child);
    }
}

GArray *process_descendants(pid_t root, const GArray *left_out) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(found, root);
    for (guint next = 0; next < found->len;) {
        pid_t process = g_array_index(found, pid_t, next);
        if (left_out && (is_among(process, left_out) || is_among(getpgid(process), left_out))) {
            g_array_remove_index_fast(found, next);
            continue;
        }
        g_autoptr(GArray) ids = threads_of(process);
        for (guint i = 0; i < ids->len; i++)
            thread_add_children(g_array_index(ids, pid_t, i), found);
        next++;
    }
    return g_array_remove_index(found, 0);
}

char *thread_name(pid_t id) {
    char name[KERNEL_LINE_BYTES];
    return g_strdup(read_line(id, "/comm", name) ? name : "");
}

/* With its statistics off the kernel writes zeros, even for the count of turns on a CPU. */
static bool read_schedstat(pid_t id, unsigned word, uint64_t *value) {
    char text[KERNEL_LINE_BYTES];
    uint64_t turns = 0;
    return read_line(id, "/schedstat", text) && kernel_text_number(text, 2, &turns) && turns > 0 &&
           kernel_text_number(text, word, value);
}

bool thread_cpu_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 0, ns);
}

bool thread_run_delay_ns(pid_t id, uint64_t *ns) {
    return read_schedstat(id, 1, ns);
}

/* From the bracket that ends the thread's name, which may hold spaces; NULL if it has gone. */
static const char *read_stat(pid_t id, char text[KERNEL_LINE_BYTES]) {
    return read_line(id, "/stat", text) ? strrchr(text, ')') : NULL;
}

bool thread_last_cpu(pid_t id, uint64_t *cpu) {
    enum { PROCESSOR_WORD = 37 };
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && kernel_text_number(fields, PROCESSOR_WORD, cpu);
}

bool thread_is_runnable(pid_t id) {
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(id, text);
    return fields && g_str_has_prefix(fields, ") R");
}

bool process_read_usage(pid_t process, ProcessUsage *usage) {
    enum {
        FLAGS = 7,
        MINOR,
        CHILD_MINOR,
        MAJOR,
        CHILD_MAJOR,
        USER,
        SYSTEM,
        CHILD_USER,
        CHILD_SYSTEM
    };
    enum { FORKED_WITHOUT_EXEC = 0x40 }; /* PF_FORKNOEXEC of linux/sched.h */
    char text[KERNEL_LINE_BYTES];
    g_autofree char *folder = g_strdup_printf("/proc/%d", process);
    const char *fields = kernel_file_text(folder, "/stat", "", text) ? strrchr(text, ')') : NULL;
    uint64_t words[CHILD_SYSTEM + 1] = {0};
    for (unsigned word = FLAGS; word <= CHILD_SYSTEM; word++)
        if (!fields || !kernel_text_number(fields, word, &words[word]))
            return false;
    uint64_t tick_ns = NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK);
    clockid_t clock;
    struct timespec own;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &own) != 0)
        return false;
    *usage = (ProcessUsage){.cpu_ns = (uint64_t)own.tv_sec * NS_PER_S + (uint64_t)own.tv_nsec,
                            .children_cpu_ns = (words[CHILD_USER] + words[CHILD_SYSTEM]) * tick_ns,
                            .minor_faults = words[MINOR] + words[CHILD_MINOR],
                            .major_faults = words[MAJOR] + words[CHILD_MAJOR],
                            .is_fork = words[FLAGS] & FORKED_WITHOUT_EXEC,
                            .is_asleep = g_str_has_prefix(fields, ") S")};
    return true;
}

static bool has_ended(pid_t process) {
    g_autoptr(GArray) ids = threads_of(process);
    char text[KERNEL_LINE_BYTES];
    const char *fields = read_stat(process, text);
    return !fields || (ids->len <= 1 && g_str_has_prefix(fields, ") Z"));
}

guint process_signal_descendants(pid_t root, const GArray *left_out, int signal_number) {
    g_autoptr(GArray) processes = process_descendants(root, left_out);
    guint signalled = 0;
    for (guint i = 0; i < processes->len; i++) {
        pid_t process = g_array_index(processes, pid_t, i);
        signalled += !has_ended(process) && kill(process, signal_number) == 0;
    }
    return signalled;
}

/* A process that hangs in the kernel ends later, so the wait has a limit. A walk can miss a process
 * that changes its parent meanwhile, so it takes two that find none. */
void process_kill_descendants(pid_t root) {
    enum { MOST_WALKS = 2000, PAUSE_US = 1000 };
    for (guint walk = 0, empty = 0; empty < 2 && walk < MOST_WALKS; walk++) {
        empty = process_signal_descendants(root, NULL, SIGKILL) ? 0 : empty + 1;
        if (!empty)
            g_usleep(PAUSE_US);
    }
}
