/* Carries tasks to Slurm nodes, through a spool folder that the nodes share with this machine:
 * for each part PART.order, its streams PART.events and PART.messages, and its id in PART.job. */
#pragma once

#include "harness/fleet/remote_task.h"
#include "harness/fleet/roster.h"

typedef struct Slurm Slurm;

Slurm *slurm_new(const Roster *roster, GError **error);
void slurm_free(Slurm *slurm);

/* Ends the remote at once: done if Slurm would take the target's jobs. */
void slurm_check(const Slurm *slurm, const Target *target, RemoteTask *remote);

/* Submits one job, or for several remotes a job array. `orders` has one for each, and they are
 * borrowed until they have ended. `node` may be NULL. */
void slurm_send(Slurm *slurm, const Target *target, const char *node, const json_t *orders,
                const GPtrArray *remotes);
/* Adds to `remotes` the jobs of a run that was killed, which may have ended or still be running. */
void slurm_adopt(Slurm *slurm, Inbox *inbox, GPtrArray *remotes);

/* Waits that long, and feeds the remotes. */
void slurm_poll(Slurm *slurm, int wait_ms);
void slurm_stop(Slurm *slurm);
