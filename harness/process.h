/* Runs one child at a time, asleep until it writes, ends or is due to be killed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT } ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;           /* the exit status or the signal */
    GString *out, *err; /* the tails of its standard output and error */
} Process;

/* Runs argv in a process group of its own, which is killed when the child ends or the time is up.
 * The child also dies with the driver. Fails if it can't start, or with G_IO_ERROR_CANCELLED after
 * an interruption. `process` starts zeroed. */
bool process_run(const char *const *argv, double timeout_s, Process *process, GError **error);
void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

/* Between these calls SIGINT, SIGTERM and SIGHUP cancel process_run instead of ending the driver.
 * The second returns the signal that came, or 0. */
void process_catch_interruptions(void);
int process_release_interruptions(void);
