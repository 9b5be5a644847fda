/* Runs trials, checks their checksums, and records them in a result folder. */
#pragma once

#include "harness/base/progress.h"
#include "harness/plan/job.h"
#include "results/folder/load.h"
#include "results/folder/store.h"

typedef struct {
    const Workers *workers;
    const char *events; /* the counter plan; "" for none */
    Store *store;
    Progress progress;
    Results *recorded;      /* what the folder holds */
    GHashTable *values;     /* which the trials that are added to that share */
    GHashTable *references; /* the reference run's answer, by job_work_key() */
    GHashTable *announced;  /* the numbers of jobs whose failure has been printed */
    /* Not NULL: takes each record in place of the store, whose folder is `dir`. */
    bool (*deliver)(const json_t *record, const char *dir, GError **error);
    const char *dir;
} Launcher;

/* `dir` is the store's. */
Launcher *launcher_new(const Workers *workers, const char *events, Store *store, const char *dir,
                       GError **error);
void launcher_free(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_free)

Folder *launcher_folder(const Launcher *launcher);
/* The trial, if this run or an earlier one recorded it. */
const Trial *launcher_find(const Launcher *launcher, const Job *job, guint rep);

/* Runs a trial and returns its complete record, whatever its status. NULL means that the run can't
 * go on: it was interrupted, a worker could not be started, or a file could not be written. */
json_t *launcher_run(Launcher *launcher, const Job *job, guint rep, GError **error);

/* The two halves of launcher_run, for a caller that runs the worker itself. The first makes the
 * folder of the trial with this id. */
GPtrArray *launcher_prepare(Launcher *launcher, const Job *job, const char *id, GError **error);
json_t *launcher_complete(Launcher *launcher, const Job *job, guint rep, const char *id,
                          json_t *answer, GError **error);

/* Appends the record to the folder, and tells the user of each job's first failure. */
bool launcher_record(Launcher *launcher, const Job *job, json_t *record, GError **error);

Status record_status(const json_t *record);
