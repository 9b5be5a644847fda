/* The JVMs and collectors that we know, and the flags that drive them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TWIN_JAR "gcstress-twin.jar"

/* Where a JVM logs: a descriptor that it inherits. */
#define LOG_FD 3
#define LOG_FILE "/proc/self/fd/" G_STRINGIFY(LOG_FD)

typedef struct {
    const char *name;
    const char *library;        /* under the JVM's home: only this kind of JVM has it */
    const char *where;          /* to get one */
    const char *flags;          /* for every run */
    const char *log_flags;      /* for a collector that is not known in advance */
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
/* Returns NULL for a name that is none of theirs, or is NULL. */
const Collector *jvm_collector(const char *name);

typedef enum { THREAD_MUTATOR, THREAD_COLLECTOR, THREAD_COMPILER, THREAD_OTHER } ThreadRole;

/* Of a thread that is no mutator, from the name that the kernel has for it. */
ThreadRole thread_role(const char *name);

/* `named` is a program, a JVM's home folder, or NULL for the usual one. NULL if there is none. */
char *jvm_find(const char *named);
/* As far as files can tell; NULL if they can't. The usual JVM is HotSpot unless they say not. */
const Flavour *jvm_usual_flavour(void);
const Flavour *jvm_flavour(const char *java);
/* For a JVM that failed to start: asks its version. NULL unless that is the cause. */
char *jvm_why_too_old(const char *java);
char *jvm_library(const char *java, const Flavour *flavour);

/* Patterns of the flags that choose the collector, and the heap's size. */
#define COLLECTOR_FLAG                                                                             \
    "^-XX:[-+]Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon|ConcMarkSweep)GC$|^-Xgcpolicy:"
#define HEAP_FLAG "^-Xm[sx]|^-XX:(Max|Min|Initial)(HeapSize|RAM)"

/* The flag that puts the report of a crash in `dir`, and not in the working directory. */
char *jvm_error_file_flag(const char *dir);

/* A pattern of what a JVM prints when its heap is too small. */
#define JVM_OUT_OF_MEMORY                                                                          \
    "OutOfMemoryError|Too small (maximum|initial) heap|GC triggered before VM initialization"
