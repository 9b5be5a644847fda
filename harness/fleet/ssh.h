/* Carries tasks to hosts, each with a GNU parallel of its own so that none waits for another. */
#pragma once

#include "harness/fleet/remote_task.h"
#include "harness/fleet/roster.h"

typedef struct Ssh Ssh;

Ssh *ssh_new(const Roster *roster, GError **error);
/* Kills what is still running. */
void ssh_free(Ssh *ssh);

/* The remote is borrowed until it has ended. Past a `limit_s` that is not 0, it fails. */
void ssh_send(Ssh *ssh, const char *host, const json_t *order, double limit_s, RemoteTask *remote);
/* Waits that long at most for something to come, and feeds the remotes. */
void ssh_poll(Ssh *ssh, int wait_ms);
void ssh_stop(Ssh *ssh);
