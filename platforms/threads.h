/* The threads of another process, as /proc shows them. */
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
