/* Runs child processes. The driver sleeps until the child writes, ends or is due to be killed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT } ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;           /* the exit status or the signal */
    GString *out, *err; /* the tails of its standard output and error */
    GPid id;            /* of the child and its process group, until it is finished */
    int pipes[2];
} Process;

/* Runs argv in a process group of its own, which is killed when the child ends or the time is up.
 * The child also dies with the driver. Fails if it can't start, or with G_IO_ERROR_CANCELLED after
 * an interruption. `process` starts zeroed. */
bool process_run(const char *const *argv, double timeout_s, Process *process, GError **error);

/* For a program that is not ours. Each member may be left zero. */
typedef struct {
    const char *dir;
    const char *const *environment;
    int output_fd; /* takes its standard output and error, in place of Process */
    int extra_fd, extra_fd_as;
    bool small_pages; /* neither it nor its descendants get transparent huge pages */
    double grace_s;   /* from SIGTERM to SIGKILL, when it is stopped */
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

/* The steps of process_run, for a caller that has several children at once. They must stand between
 * the first two calls. */
void process_hold_signals(void);
void process_restore_signals(void);
bool process_start(const char *const *argv, const ProcessOptions *options, Process *process,
                   GError **error);
typedef enum { PROCESS_RUNS, PROCESS_WROTE, PROCESS_ENDED } ProcessEvent;
/* Sleeps until the child ends or `fd` can be read, which may be -1. After the deadline or an
 * interruption it returns PROCESS_RUNS. */
ProcessEvent process_await(Process *process, int fd, uint64_t deadline_ns);
uint64_t process_ns_from_now(double seconds);
/* Kills the child's process group, and its descendants if it is still running. A child that had not
 * ended counts as timed out. */
void process_finish(Process *process);
/* Fails with G_IO_ERROR_CANCELLED, in place of any other error, after an interruption. */
bool process_check_interruption(GError **error);
