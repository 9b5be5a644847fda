/* The GC logs that a command's processes leave in the trial's folder, and the trial's own files. */
#pragma once

#include "harness/runtimes/command/worker/watch.h"
#include "harness/runtimes/worker/reply.h"
#include "results/import/parsing/jvm_run.h"

typedef struct {
    guint count;     /* of logs */
    JvmRun *run;     /* the one that paused longest, or NULL */
    bool has_others; /* that collected too */
    char *problem;   /* why a log could not be read, or NULL */
} Logs;

/* Reads each gc-PID.log. That of `run` becomes gc.log. */
Logs logs_read(const char *dir);

/* Times are from CLOCK_MONOTONIC. */
typedef struct {
    gint64 start_ns, end_ns; /* the measured interval */
    gint64 program_start_ns; /* where a log that counts from its program's start begins */
} Times;

/* Writes pauses.csv and trace.csv, and adds what the log tells to the answer. `run` may be NULL. */
void logs_put(JvmRun *run, Times times, const GArray *samples, const char *dir, json_t *answer);
