/* A RemoteTask is one task for a host or node, and its replies, fed in by ssh.c or slurm.c. */
#pragma once

#include "harness/fleet/inbox.h"

typedef enum { STREAM_EVENTS, STREAM_MESSAGES, STREAM_COUNT } Stream;

typedef struct {
    Inbox *inbox;
    guint part;
    GPtrArray *messages; /* for the user, and not yet shown */

    /* These are set by the node's events, which node.h describes. */
    char *node, *size;
    guint trials_done, trials_left;
    double left_s;
    bool done, bad_usage;
    char *failure;

    bool ended;      /* nothing more will come */
    bool broken;     /* its replies can't be stored, so ssh.c or slurm.c should end it */
    char *waits_for; /* why Slurm has not started it, or NULL */
    char *arriving;  /* the id of the trial whose files are coming */
    GString *unread[STREAM_COUNT];
} RemoteTask;

RemoteTask *remote_task_new(Inbox *inbox, guint part);
void remote_task_free(RemoteTask *remote);

/* Reads once from a pipe or file, and acts on each whole line. Returns false at its end. */
bool remote_task_read(RemoteTask *remote, Stream stream, int fd);
/* `cause` becomes the task's failure, unless the task is done or already has a failure. */
void remote_task_end(RemoteTask *remote, const char *cause);
