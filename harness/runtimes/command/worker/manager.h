/* A Manager is a kind of memory manager that a command can have: a malloc, a JVM, Go or Node. Each
 * is chosen through the environment, so that it reaches a program behind a wrapper script. */
#pragma once

#include "harness/runtimes/command/worker/program.h"
#include "harness/runtimes/command/worker/watch.h"
#include "harness/runtimes/worker/keys.h"
#include "results/import/parsing/jvm_run.h"

/* What a trial showed of its command. */
typedef struct {
    const char *path; /* of the program that did most of the work */
    Program program;
    GHashTable *libraries; /* the paths that it had mapped, or NULL if it ended too soon to tell */
    Startup startup;       /* borrowed */
    const JvmRun *run;     /* of its log, or NULL */
    bool has_log;          /* even one that shows nothing */
} Evidence;

typedef struct {
    /* The worker answers `check` with this. It adds to an answer that is `ok`, or gives another. */
    void (*check)(char *const *words, json_t *answer);
    /* Each takes an environment and returns the changed one. The first makes the settings that a
     * user would copy, and the second has the logs written as gc-PID.log in a folder. */
    GStrv (*choose)(char *const *words, json_t *answer, GStrv environment);
    GStrv (*log)(char *const *words, const char *folder, GStrv environment);
    /* Returns why the collector was not in use, or NULL if it was. */
    char *(*disprove)(char *const *words, const Evidence *evidence, json_t *answer);

    /* These are patterns for lines of standard error, and may be NULL. */
    const char *refusal; /* the settings were not accepted */
    const char *out_of_memory;
    const char *own_lines; /* they come from our settings, and not from the program */

    /* The program logs only if this variable still has this word. They may be NULL. */
    const char *log_variable, *log_word;
    bool logs_to_stderr;   /* its own lines are its log */
    bool takes_turn_clock; /* it reads its clocks through libc, so they can stand still */
} Manager;

extern const Manager MALLOC_MANAGER, JVM_MANAGER, GO_MANAGER, NODE_MANAGER;
