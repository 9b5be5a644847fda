/* The JVMs and collectors that the worker knows, and the flags that drive them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where a JVM logs: a descriptor that it inherits. */
#define LOG_FD 3
#define LOG_FILE "/proc/self/fd/" G_STRINGIFY(LOG_FD)

typedef struct {
    const char *name;
    const char *library;        /* under the JVM's home: only this kind of JVM has it */
    const char *where;          /* to get one */
    const char *flags;          /* for every run */
    const char *weighing_flags; /* so that System.gc() leaves just the live objects */
} Flavour;

extern const Flavour HOTSPOT, OPENJ9;

typedef struct {
    const char *name;
    const Flavour *flavour;
    const char *help;
    const char *flags;
    const char *log_flags;
    const char *layout_flags; /* give another collector this one's object layout */
    bool concurrent;          /* it has threads that run beside the mutators */
} Collector;

/* Ends in a NULL name. */
extern const Collector COLLECTORS[];

typedef enum { THREAD_MUTATOR, THREAD_COLLECTOR, THREAD_COMPILER, THREAD_OTHER } ThreadRole;

/* Of a thread that is no mutator, from the name that the kernel has for it. */
ThreadRole thread_role(const char *name);
