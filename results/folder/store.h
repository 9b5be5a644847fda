/* Writing a result folder. A store holds the folder's lock until it is closed or its process ends.
 *
 * The caller gives the manifest these keys, and the store adds "format":
 *   "version"  the tool's version            "build"    compiler and flags (string or object)
 *   "command"  argv, an array of strings     "label"    the machine's name in reports
 *   "plan"     an object of what was asked   "machine"  an object that describes the machine
 *   "sha256"   a digest for each program that is measured
 * compare lists every leaf of these that differs between folders, but for the command and label. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct Store Store;

/* Makes `path` and its parents. An empty folder will do; anything else is RESULTS_ERROR_USAGE. */
Store *store_create(const char *path, const json_t *manifest, GError **error);

/* Opens a folder to add to it, and changes nothing before the first append, which drops a torn last
 * line. A folder that another run holds is RESULTS_ERROR_USAGE. The caller checks the manifest. */
Store *store_reopen(const char *path, GError **error);

const json_t *store_manifest(const Store *store);

/* Whether a trial with this id has been recorded. To read the records, use results_load(). */
gboolean store_has(const Store *store, const char *id);

/* Makes trials/ID, emptied of what an unfinished attempt left, and returns its path. An id is
 * letters, digits and "._-", and does not start with a dot. */
char *store_trial_dir(Store *store, const char *id, GError **error);

/* Syncs the trial's files, then appends and syncs its line. A failure leaves whole lines only. */
gboolean store_append(Store *store, const json_t *record, GError **error);

void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
