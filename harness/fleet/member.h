/* One target's way through a run: it is checked, planned if it is to be split, and measured. */
#pragma once

#include "harness/fleet/slurm.h"
#include "harness/fleet/ssh.h"

/* What all members share. One of the engines is NULL. */
typedef struct {
    char **argv;
    const Request *request;
    const Roster *roster;
    Ssh *ssh;
    Slurm *slurm;
} Mission;

typedef enum {
    STAGE_ADOPTING, /* the Slurm jobs of a run that was killed */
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
    GPtrArray *remotes; /* of this stage */
    GHashTable *said;   /* each message is shown once */
    GPtrArray *news;    /* messages that are yet to be shown */
} Member;

/* `dir` is the fleet's folder; NULL if it has none yet. */
Member *member_new(const Mission *mission, const Target *target, const char *dir, GError **error);
void member_free(Member *member);

bool member_is_busy(const Member *member);
/* Gathers the remotes' news. */
void member_listen(Member *member);
/* Once it is not busy, goes on to the next stage; but from STAGE_READY only member_start() does. */
void member_advance(Member *member, const Mission *mission);
void member_start(Member *member, const Mission *mission, const char *dir);
