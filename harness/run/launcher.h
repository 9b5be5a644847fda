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
    Results *earlier;          /* what the folder held at the start */
    GHashTable *earlier_by_id; /* Trial */
    GHashTable *references;    /* the reference run's answer, by job_work_key() */
    GHashTable *announced;     /* the numbers of jobs whose failure has been printed */
    /* Not NULL: takes each record in place of the store, whose folder is `dir`. */
    bool (*deliver)(const json_t *record, const char *dir, GError **error);
    const char *dir;
} Launcher;

/* `dir` is the store's. */
Launcher *launcher_new(const Workers *workers, const char *events, Store *store, const char *dir,
                       GError **error);
void launcher_free(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_free)

/* The trial, if an earlier run recorded it. */
const Trial *launcher_earlier(const Launcher *launcher, const Job *job, guint rep);

/* Runs a trial and returns its complete record, whatever its status. NULL means that the run can't
 * go on: it was interrupted, a worker could not be started, or a file could not be written. */
json_t *launcher_run(Launcher *launcher, const Job *job, guint rep, GError **error);

/* Appends the record to the folder, and tells the user of each job's first failure. */
bool launcher_record(Launcher *launcher, const Job *job, const json_t *record, GError **error);

Status record_status(const json_t *record);
