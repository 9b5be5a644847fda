/* One machine's result folder, which takes its trials as they arrive. */
#pragma once

#include <stdbool.h>

#include "results/folder/store.h"

typedef struct {
    char *dir;
    Store *store;    /* NULL until there is a manifest */
    json_t *earlier; /* of each trial: its id, status, gc and node, and what it is ranked by */
} Inbox;

/* Takes up what `dir` holds, and writes nothing. `inbox` starts zeroed. */
bool inbox_open(Inbox *inbox, const char *dir, GError **error);
void inbox_clear(Inbox *inbox);

/* NULL where there is none yet. */
const json_t *inbox_manifest(const Inbox *inbox);
bool inbox_start(Inbox *inbox, const json_t *manifest, GError **error);

/* Both pass over a trial that the folder has. `is_first` drops what an earlier attempt left. */
bool inbox_add_piece(Inbox *inbox, const json_t *piece, bool is_first, GError **error);
bool inbox_add_trial(Inbox *inbox, json_t *record, const char *node, GError **error);

/* Parts count from 1, and a plan that is not split has one. */
guint inbox_parts(const Inbox *inbox);
/* How many trials; 0 before there is a manifest. */
guint inbox_part_lacks(const Inbox *inbox, guint part);
/* Whether it lacks trials, or has --reps auto and so may want more. */
bool inbox_part_is_open(const Inbox *inbox, guint part);
/* The node of its trials, or NULL if it has none. */
const char *inbox_part_node(const Inbox *inbox, guint part);
/* Its members of `earlier`, as a new array. */
json_t *inbox_part_trials(const Inbox *inbox, guint part);
