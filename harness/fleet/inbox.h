/* An Inbox is one machine's local result folder, which stores its trials as they arrive. */
#pragma once

#include <stdbool.h>

#include "results/folder/store.h"

typedef struct {
    char *dir;
    Store *store;    /* NULL until there is a manifest */
    json_t *earlier; /* for each trial so far: its id, status, gc, node and ranked metrics */
} Inbox;

/* Loads what `dir` already holds, and writes nothing. `inbox` must start zeroed. */
bool inbox_open(Inbox *inbox, const char *dir, GError **error);
void inbox_clear(Inbox *inbox);

/* Returns NULL if no manifest has arrived yet. */
const json_t *inbox_manifest(const Inbox *inbox);
bool inbox_start(Inbox *inbox, const json_t *manifest, GError **error);

/* Both skip a trial that is already stored. `is_first` removes an earlier attempt's files. */
bool inbox_add_piece(Inbox *inbox, const json_t *piece, bool is_first, GError **error);
bool inbox_add_trial(Inbox *inbox, json_t *record, const char *node, GError **error);

/* Returns how many parts --split made of the plan, or 1. Parts are numbered from 1. */
guint inbox_parts(const Inbox *inbox);
/* Returns how many trials the part still lacks, or 0 before there is a manifest. */
guint inbox_part_lacks(const Inbox *inbox, guint part);
/* A part is open if it lacks trials, or has --reps auto and so may need more. */
bool inbox_part_is_open(const Inbox *inbox, guint part);
/* Returns the node that ran the part's trials, or NULL if it has none. */
const char *inbox_part_node(const Inbox *inbox, guint part);
/* Returns a new array of the members of `earlier` that belong to the part. */
json_t *inbox_part_trials(const Inbox *inbox, guint part);
