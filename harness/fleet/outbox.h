/* The outbox sends a node's events, which node.h describes, to standard output. */
#pragma once

#include <jansson.h>

#include "harness/base/progress.h"

/* After this call, the process gets SIGTERM if standard output loses its reader. */
void outbox_open(void);
/* Takes ownership of `members`. */
bool outbox_send(const char *event, json_t *members, GError **error);
void outbox_send_progress(const Progress *progress);
/* Sends a trial of the result folder `dir`, and removes its files. */
bool outbox_send_trial(const json_t *record, const char *dir, GError **error);
