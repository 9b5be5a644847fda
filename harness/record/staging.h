/* Staging prepares what a recorded program needs: files, set-up, clean-up and command line. */
#pragma once

#include "harness/base/scratch.h"
#include "harness/record/record_plan.h"

typedef struct {
    const RecordPlan *plan;
    const RecordJob *job;
    const char *trial_dir;
    int output; /* the descriptor for the program's and scripts' output */
    Scratch scratch;
    GHashTable *parameters;
} Staging;

/* Fails only if the scratch folder can't be made, or the driver's own path can't be read. */
bool staging_open(Staging *self, GError **error);
void staging_close(Staging *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staging, staging_close)

/* Returns why the program can't run here, or NULL if it can. */
char *staging_lack(const Staging *self);
/* The first copies the program's files and runs `setup`, and the second runs `cleanup`. */
bool staging_set_up(Staging *self, GError **error);
bool staging_clean_up(Staging *self, GError **error);

GStrv staging_command(const Staging *self);
/* Returns how long the program may run, or infinity if it is not to be stopped. */
double staging_limit_s(const Staging *self);
