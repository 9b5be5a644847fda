/* What `record` was asked for: the meaning of its options, and the matrix that they make. */
#pragma once

#include "harness/record/record_options.h"
#include "harness/record/registry.h"
#include "harness/runtimes/jvm/jvms.h"

typedef struct {
    char *text;             /* as written */
    const Entry *entry;     /* NULL for the command after -- */
    GHashTable *parameters; /* of an entry */
    GStrv arguments;        /* of that command, after `java` */
} Program;

typedef struct {
    char *name; /* NULL for the usual one */
    char *java; /* NULL if it was not found */
    const char *flags;
} Jvm;

/* One recording. */
typedef struct {
    const Program *program;
    const Jvm *jvm;
    const Collector *collector; /* NULL: left to the JVM, as is the heap */
    const HeapSpec *heap;
    guint number, rep;
} RecordJob;

typedef struct {
    Registry *registry;
    GPtrArray *programs, *jvms;
    GArray *heaps;
    GArray *jobs; /* one round of the matrix after another */
    GStrv flags;
    double duration_s; /* 0: until the program ends, or for an entry the usual time */
    double interval_s;
    bool explicit_gc, dry_run;
    guint window; /* of live forecasts; 0 for none */
    char *label, *output;
} RecordPlan;

RecordPlan *record_plan_parse(int argc, char **argv, GError **error);
void record_plan_free(RecordPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordPlan, record_plan_free)

/* 0 where there is no limit. */
double record_plan_duration_s(const RecordPlan *self, const RecordJob *job);
char *record_job_title(const RecordJob *job);
