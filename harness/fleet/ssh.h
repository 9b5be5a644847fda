/* Tasks reach hosts over ssh. Each has its own GNU parallel, so that none waits for another. */
#pragma once

#include "harness/fleet/remote_task.h"
#include "harness/fleet/roster.h"

typedef struct Ssh Ssh;

Ssh *ssh_new(const Roster *roster, GError **error);
/* Kills what is still running. */
void ssh_free(Ssh *ssh);

/* `remote` is borrowed until it has ended. It fails after `limit_s`, unless that is 0. */
void ssh_send(Ssh *ssh, const char *host, const json_t *instruction, double limit_s,
              RemoteTask *remote);
/* Waits up to `wait_ms` for output, and passes it to the remote tasks. */
void ssh_poll(Ssh *ssh, int wait_ms);
void ssh_stop(Ssh *ssh);
