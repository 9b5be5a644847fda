/* Sends the events of node.h. */
#pragma once

#include <jansson.h>

#include "harness/base/progress.h"

/* From now on, losing the reader is an interruption. */
void outbox_open(void);
/* Takes `members`. */
bool outbox_send(const char *event, json_t *members, GError **error);
void outbox_send_progress(const Progress *progress);
/* Sends a trial of the result folder `dir`, and removes its files. */
bool outbox_send_trial(const json_t *record, const char *dir, GError **error);
