/* Finds the workers and speaks docs/worker-protocol.md with them. */
#pragma once

#include "harness/base/answer.h"
#include "harness/base/process.h"

typedef struct {
    char *path;
    json_t *description;
} Worker;

/* A collector or a workload, with the first worker that offers it. */
typedef struct {
    const char *name;
    const Worker *worker;
    json_t *description;
    GPtrArray *alike; /* Worker: that one, and each later one that describes it in the same way */
} Offer;

typedef struct {
    GPtrArray *workers;    /* Worker */
    GPtrArray *collectors; /* Offer */
    GPtrArray *workloads;  /* Offer */
    Offer *command;        /* stands for any command of a user's; NULL if its worker is missing */
    GHashTable *answers;   /* to check and size, by question */
    char *folder;          /* of the workers that come with the driver */
} Workers;

/* A worker that can't describe itself is left out with a message. Fails if none is left. */
Workers *workers_discover(GError **error);
void workers_free(Workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workers, workers_free)

const Offer *offer_find(const GPtrArray *offers, const char *name);
/* The first of the collector's workers that has the workload, or else the first of all. A user's
 * own workload comes in workers of its own, which offer the built-in collectors again. */
const Worker *offer_worker(const Offer *collector, const char *workload);
const char *offer_runtime(const Offer *collector);
/* The worker's own description of a workload, or NULL if it lacks it. */
json_t *worker_workload(const Worker *worker, const char *name);

/* Returns the answer, which has a "status". For a worker that hangs, dies or answers nonsense it is
 * "timeout" or "crash", and the "reason" ends with the worker's standard error. Returns NULL if the
 * worker could not be started or the driver was interrupted. */
json_t *worker_ask(const Worker *worker, const char *verb, const GPtrArray *arguments,
                   double timeout_s, GError **error);

/* The same, for a worker that gets an environment or pages of its own. */
json_t *worker_ask_with(const Worker *worker, const char *verb, const GPtrArray *arguments,
                        double timeout_s, const ProcessOptions *options, GError **error);

/* The two halves of worker_ask, for a caller that runs the process itself. */
GStrv worker_command(const Worker *worker, const char *verb, const GPtrArray *arguments);
json_t *worker_answer(const Process *process, const char *verb, double timeout_s);

/* worker_ask for `check` and `size`, asked once of each build. The answer is borrowed. */
const json_t *workers_query(Workers *workers, const Worker *worker, const char *verb,
                            const GPtrArray *arguments, GError **error);
