/* The words for a trial's settings. Plans, summaries and plots all make their titles of these. */
#pragma once

#include "results/folder/fields.h"

#include <jansson.h>

typedef enum {
    WORDING_PLAIN,   /* "8 threads (all)", "GC CPUs 1" */
    WORDING_REQUEST, /* as it was asked for, which holds on every machine: "threads all" */
    WORDING_FLAGS,   /* as near to the command line as reads well: "gc-cpus 1 (all)" */
} Wording;

/* `values` are a trial's, in the order of FIELDS. Returns NULL for a null setting. Text is kept
 * raw, since two names that differ only in control characters are still two. */
char *title_phrase(json_t *const *values, const Field *setting, Wording wording);
/* Appends the phrase, if there is one, after a comma. */
void title_append(GString *title, json_t *const *values, const Field *setting, Wording wording);
/* Whether the setting is null, zero or off, and was not asked for by a word such as "all". */
bool title_can_omit(json_t *const *values, const Field *setting);

/* Fills `order` with the numbers below `total`: the `count` of `first`, and then the others. A
 * title thereby has a place for an axis that it does not name. */
void title_order(const guint *first, guint count, guint *order, guint total);
