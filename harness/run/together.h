/* Runs one trial of each of several jobs, which take turns, and makes their records. */
#pragma once

#include "harness/run/launcher.h"

typedef struct {
    const Job *job;
    const char *id;    /* of its trial */
    double expected_s; /* its wall time, by which its turns are sized */
    json_t *record;    /* the result, which the caller frees */
} Entrant;

/* The first entrant is the baseline, whose trial gives the group its name. Fails as launcher_run
 * does. */
bool together_run(Launcher *launcher, Entrant *entrants, guint count, guint rep, GError **error);

/* Whether the trial went on long after the first of its rivals had ended. */
bool together_was_uneven(const json_t *record);
