/* The threads of a JVM, as /proc shows them to another process. */
#pragma once

#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/worker/reply.h"
#include "platforms/threads.h"

typedef struct {
    pid_t id;
    ThreadRole role;
    char *name;
} Task;

/* Every thread of the process, the mutators first and in their order. `mutators` holds pid_t. */
GArray *tasks_list(pid_t process, const GArray *mutators);
