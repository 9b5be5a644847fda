/* A Member takes one target through a run: check, plan (only for --split), then measure. */
#pragma once

#include "harness/fleet/slurm.h"
#include "harness/fleet/ssh.h"

/* A Mission is what all members share. Either `ssh` or `slurm` is NULL. */
typedef struct {
    char **argv;
    const Request *request;
    const Roster *roster;
    Ssh *ssh;
    Slurm *slurm;
} Mission;

typedef enum {
    STAGE_ADOPTING, /* taking over the Slurm jobs of a run that was killed */
    STAGE_CHECKING,
    STAGE_READY,
    STAGE_PLANNING,
    STAGE_MEASURING,
    STAGE_FINISHED,
    STAGE_FAILED,
} Stage;

typedef struct {
    const Target *target;
    Inbox inbox;
    Stage stage;
    GPtrArray *remotes; /* the RemoteTasks of this stage */
    GHashTable *said;   /* messages so far, so that each is shown once */
    GPtrArray *news;    /* messages that are yet to be shown */
} Member;

/* `dir` is the fleet's folder, or NULL if there is none yet. */
Member *member_new(const Mission *mission, const Target *target, const char *dir, GError **error);
void member_free(Member *member);

bool member_is_busy(const Member *member);
/* Moves the messages of the member's remote tasks into `news`. */
void member_listen(Member *member);
/* Moves a member that is not busy to its next stage. Only member_start() leaves STAGE_READY. */
void member_advance(Member *member, const Mission *mission);
void member_start(Member *member, const Mission *mission, const char *dir);
