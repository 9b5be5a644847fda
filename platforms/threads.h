/* The threads and descendants of another process, as /proc shows them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* An array of pid_t, which is empty for a process that has gone. */
GArray *threads_of(pid_t process);
/* Appends the processes that this thread started to an array of pid_t. */
void thread_add_children(pid_t id, GArray *processes);
char *thread_name(pid_t id);

/* Each is false for a thread that has ended, and the first two where the kernel keeps no scheduler
 * statistics. */
bool thread_cpu_ns(pid_t id, uint64_t *ns);
bool thread_run_delay_ns(pid_t id, uint64_t *ns);
bool thread_last_cpu(pid_t id, uint64_t *cpu);
bool thread_is_runnable(pid_t id);

/* Both arrays are of pid_t. `left_out` may be NULL; it names processes and process groups that are
 * not entered. An orphan is found only below a subreaper (see PR_SET_CHILD_SUBREAPER). */
GArray *process_descendants(pid_t root, const GArray *left_out);
/* Returns how many of those had not ended yet. */
guint process_signal_descendants(pid_t root, const GArray *left_out, int signal_number);
/* Returns when all have ended. */
void process_kill_descendants(pid_t root);

/* The faults include those of the children that the process has waited for. */
typedef struct {
    uint64_t cpu_ns, children_cpu_ns, minor_faults, major_faults;
    bool is_fork;   /* it has called no exec, and so may share pages with its parent */
    bool is_asleep; /* it waits for something other than a CPU or a disk */
} ProcessUsage;

bool process_read_usage(pid_t process, ProcessUsage *usage);
