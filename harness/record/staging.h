/* What a program needs around it: its files, its set-up and clean-up, and its command line. */
#pragma once

#include "harness/base/scratch.h"
#include "harness/record/record_plan.h"

typedef struct {
    const RecordPlan *plan;
    const RecordJob *job;
    const char *trial_dir;
    int output; /* of the program and its commands */
    Scratch scratch;
    GHashTable *parameters;
} Staging;

/* Fails only if there can be no scratch folder. */
bool staging_open(Staging *self, GError **error);
void staging_close(Staging *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staging, staging_close)

/* Why it can't run here, or NULL. */
char *staging_lack(const Staging *self);
/* Copies its files and runs `setup`; runs `cleanup`. Errors say what failed. */
bool staging_set_up(Staging *self, GError **error);
bool staging_clean_up(Staging *self, GError **error);

GStrv staging_command(const Staging *self);
/* How long it may run; infinite where it is not to be stopped. */
double staging_limit_s(const Staging *self);
