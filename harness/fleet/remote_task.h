/* One order to a host or node, and what has come back. An engine feeds it: ssh.c or slurm.c. */
#pragma once

#include "harness/fleet/inbox.h"

typedef enum { STREAM_EVENTS, STREAM_MESSAGES, STREAM_COUNT } Stream;

typedef struct {
    Inbox *inbox;
    guint part;
    GPtrArray *messages; /* for the user, and not yet shown */

    /* From its events: see node.h. */
    char *node, *size;
    guint trials_done, trials_left;
    double left_s;
    bool done, bad_usage;
    char *failure;

    bool ended;      /* nothing more will come */
    bool broken;     /* what comes can't be kept, so the engine should end it */
    char *waits_for; /* why Slurm has not started it, or NULL */
    char *arriving;  /* the id of the trial whose files are coming */
    GString *unread[STREAM_COUNT];
} RemoteTask;

RemoteTask *remote_task_new(Inbox *inbox, guint part);
void remote_task_free(RemoteTask *remote);

/* Reads once from a pipe or file, and acts on each whole line. Returns false at its end. */
bool remote_task_read(RemoteTask *remote, Stream stream, int fd);
/* `cause` becomes the failure, unless it is done or gave one itself. */
void remote_task_end(RemoteTask *remote, const char *cause);
