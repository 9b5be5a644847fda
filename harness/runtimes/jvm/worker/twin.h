/* A running JVM with the Java twin in it.
 *
 * The twin prints lines of the form "gcstress EVENT {JSON}" among the JVM's own output. After each
 * but the last it waits for one byte, "y" or "n":
 *
 *   hello      name, version and vendor of the JVM
 *   threads    the mutators' folders under /proc, for them to be pinned
 *   rehearse   whether to run another round of the JIT's warm-up
 *   start      the live set is built and warmed up, and the mutators wait
 *   stop       they have done the measured work, and wait again
 *   result     the totals
 *
 * Then "q" tells it to stop listening. If its input ends before that, it ends the JVM. */
#pragma once

#include "harness/runtimes/jvm/worker/launch.h"

typedef struct {
    const Launch *launch;
    GPid pid;
    int input, output;
    GString *unread;  /* the output after the last whole line */
    GString *chatter; /* the latest lines that were not ours */
    json_t *settings; /* the flags that HotSpot was given or chose, with their final values */
    json_t *hello;    /* NULL until the JVM has started */
    void (*on_end)(void *data); /* may be NULL; called once the JVM has ended, well or badly */
    void *on_end_data;
} Twin;

/* Returns once the twin has said hello. `shared_fd`, unless -1, becomes its LOG_FILE. Where the
 * JVM ends early, these functions answer `skipped` or `oom`, or crash. */
Twin *twin_start(const Launch *launch, int shared_fd);

/* The next event, which must be this one; NULL after `timeout_ms`, unless that is -1. */
json_t *twin_await(Twin *twin, const char *event, int timeout_ms);
void twin_answer(const Twin *twin, bool yes);
/* Waits for the JVM to end, after its last event. */
void twin_join(Twin *twin);
