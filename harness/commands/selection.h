/* What summary, report and compare share: the matrix options as filters, and --baseline. */
#pragma once

#include "results/folder/load.h"

typedef struct Selection Selection;

Selection *selection_new(void);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* A copy of a command's `own` options, followed by the filters, which point into the selection.
 * Free it with g_free(). */
GOptionEntry *selection_entries_after(Selection *selection, const GOptionEntry *own);

/* Loads the folders (`paths` ends with NULL), prints their warnings and keeps the trials that pass
 * the filters. No folder, a bad filter, and a filter or baseline that matches nothing are usage
 * errors. */
Results *selection_load(Selection *selection, const char *const *paths, GError **error);

/* After selection_load(): the collector as the records spell it, or NULL. */
const char *selection_baseline(const Selection *selection);
