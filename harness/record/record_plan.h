/* A RecordPlan holds the options of `record`, and the matrix of recordings that they make. */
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
    char *name; /* NULL for the default JVM */
    char *java; /* NULL if it was not found */
    const char *flags;
} Jvm;

typedef struct {
    const Program *program;
    const Jvm *jvm;
    const Collector *collector; /* NULL for the JVM's default, as for `heap` */
    const HeapSpec *heap;
    guint number, rep;
} RecordJob;

typedef struct {
    Registry *registry;
    GPtrArray *programs, *jvms;
    GArray *heaps;
    GArray *jobs; /* one round of the matrix after another */
    GStrv flags;
    double duration_s; /* 0: no limit for a command, or the default for a registry entry */
    double interval_s;
    bool explicit_gc, dry_run;
    guint window; /* of live forecasts; 0 for none */
    char *label, *output;
} RecordPlan;

RecordPlan *record_plan_parse(int argc, char **argv, GError **error);
void record_plan_free(RecordPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordPlan, record_plan_free)

/* Returns 0 if the recording has no time limit. */
double record_plan_duration_s(const RecordPlan *self, const RecordJob *job);
char *record_job_title(const RecordJob *job);
