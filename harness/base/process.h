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

/* For a program that is not ours. Each member may be left zero. */
typedef struct {
    const char *dir;
    int output_fd; /* takes its standard output and error, in place of Process */
    int extra_fd, extra_fd_as;
    double grace_s; /* from SIGTERM to SIGKILL, when it is stopped */
    /* Called when it has started, and then at this period. */
    void (*watch)(GPid child, void *data);
    void *data;
    double period_s;
    bool cleans_up; /* it runs even after an interruption */
} ProcessOptions;

bool process_run_with(const char *const *argv, double timeout_s, const ProcessOptions *options,
                      Process *process, GError **error);
void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

/* Between these calls SIGINT, SIGTERM and SIGHUP cancel process_run instead of ending the driver.
 * The second returns the signal that came, or 0. */
void process_catch_interruptions(void);
int process_release_interruptions(void);
bool process_is_interrupted(void);
