/* Tasks reach Slurm nodes through a spool folder that they share with this machine. A part has its
 * task in PART.order, its output in PART.events and PART.messages, and its id in PART.job. */
#pragma once

#include "harness/fleet/remote_task.h"
#include "harness/fleet/roster.h"

typedef struct Slurm Slurm;

Slurm *slurm_new(const Roster *roster, GError **error);
void slurm_free(Slurm *slurm);

/* Ends `remote` at once, and marks it done if Slurm would accept the target's jobs. */
void slurm_check(const Slurm *slurm, const Target *target, RemoteTask *remote);

/* Submits one job, or a job array for several remote tasks. `instructions` has the JSON of each.
 * The remote tasks are borrowed until they have ended. `node` may be NULL. */
void slurm_send(Slurm *slurm, const Target *target, const char *node, const json_t *instructions,
                const GPtrArray *remotes);
/* Adds to `remotes` the jobs of a run that was killed, which may have ended or still be running. */
void slurm_adopt(Slurm *slurm, Inbox *inbox, GPtrArray *remotes);

/* Sleeps for `wait_ms`, then passes the jobs' new output to their remote tasks. */
void slurm_poll(Slurm *slurm, int wait_ms);
void slurm_stop(Slurm *slurm);
