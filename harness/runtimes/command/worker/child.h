/* Starts the processes of a trial, and waits for them. The worker adopts every orphan among their
 * descendants, so that none is lost from the measures or left behind. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

typedef struct {
    char **argv, **environment;
    const char *directory; /* where it runs, if that exists */
    const char *input;     /* NULL for none */
    int out, err;          /* files from child_file(), or -1 to throw the text away */
    const GArray *cpus;    /* unsigned; empty for all */
    bool is_helper;        /* it is not measured, and gets a process group of its own */

    /* The rest is set by the functions below. */
    pid_t id;
    int gate;
    long *fork_kib; /* the peak that the kernel had charged it just before its exec */
    bool has_ended;
    int status; /* as from wait() */
} Child;

/* This is called first. */
void children_adopt(void);

/* Makes the process, which then waits to be released. */
void child_fork(Child *child);
void child_release(Child *child);

/* Sleeps until a process ends or the time is up. */
void children_await(uint64_t timeout_ns);
/* Kills every process that is left. */
void children_end(void);
/* The helpers' ids, as pid_t, with those of the processes that they have left running. */
GArray *children_helpers(void);
/* The sum over the other processes that have ended, with the largest of their peaks. */
const struct rusage *children_usage(void);

/* Returns a temporary file without a name. */
int child_file(void);
GBytes *child_file_read(int file);
/* Returns NULL for a child that exited with 0, or else a phrase such as "exited with status 3". */
char *child_failure(const Child *child);
