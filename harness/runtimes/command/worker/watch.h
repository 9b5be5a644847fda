/* Samples the command's processes from /proc: their memory, and which programs they run. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "harness/runtimes/command/worker/startup.h"

typedef struct {
    char *path;
    uint64_t cpu_ns;
    uint64_t unseen_ns;    /* the time of the last sample before it ran, or 0 */
    bool is_linked;        /* it was seen after the dynamic linker had done its work */
    GHashTable *libraries; /* the paths that it had mapped; NULL unless it was seen with libc */
    Startup startup;       /* of the busiest process that ran it */
    pid_t busiest;
    uint64_t busiest_cpu_ns;
    guint busiest_looks;
} Executable;

typedef struct {
    bool reads_huge_pages; /* that walks the page tables, so it is done only when asked for */

    GArray *samples;         /* TracePoint, with times from CLOCK_MONOTONIC */
    GHashTable *executables; /* Executable by path */
    GHashTable *processes;   /* private */
    pid_t command;
    uint64_t peak_bytes;
    bool saw_past_start;    /* a sample found a program that was no longer being loaded */
    bool maps_heap_thrice;  /* as ZGC did, which spoils the kernel's own peak */
    double huge_page_bytes; /* the most; NAN before the first reading */
    uint64_t started_ns, sampled_ns, due_ns, huge_pages_due_ns;
} Watch;

/* `command` is the worker's fork that is about to become the command. */
void watch_start(Watch *self, pid_t command);
/* Takes a sample, and returns the resident bytes of all the processes. */
uint64_t watch_sample(Watch *self);
/* Sleeps until a process ends, the deadline comes or a sample is due, and then takes that. */
void watch_await(Watch *self, uint64_t deadline_ns);

/* Returns the one that used most CPU time, or NULL if the command ended before the first sample. */
const Executable *watch_main_program(const Watch *self);
