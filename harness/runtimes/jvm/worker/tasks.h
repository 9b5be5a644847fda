/* The threads of a JVM, as /proc shows them to another process. */
#pragma once

#include <sys/types.h>

#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/jvm/worker/reply.h"

typedef struct {
    pid_t id;
    ThreadRole role;
    char *name;
} Task;

/* Every thread of the process, the mutators first and in their order. `mutators` holds pid_t. */
GArray *tasks_list(pid_t process, const GArray *mutators);

/* Each is false for a thread that has ended, and the first two where the kernel keeps no scheduler
 * statistics. */
bool task_cpu_ns(pid_t id, uint64_t *ns);
bool task_run_delay_ns(pid_t id, uint64_t *ns);
bool task_last_cpu(pid_t id, uint64_t *cpu);
bool task_is_runnable(pid_t id);
