/* Loading result folders. */
#pragma once

#include "results/folder/trial.h"

typedef struct {
    GPtrArray *folders;  /* Folder, in the order given */
    GPtrArray *warnings; /* strings for the user, such as a torn last line that was left out */
} Results;

/* `paths` ends with NULL. A damaged file is an error that names the file and line. */
Results *results_load(const char *const *paths, GError **error);

/* Adds a record to a loaded folder, and not to its files. `values` is from trial_pool_new(). */
const Trial *folder_add_trial(Folder *folder, json_t *record, GHashTable *values, GError **error);
const Trial *folder_find_trial(const Folder *folder, const char *id);
/* The number of its configuration in the plan, with which its id starts. */
guint trial_job_number(const Trial *trial);
/* A baseline that took turns in several groups of one round has further trials, such as 0001-3-2,
 * which are not among the repetitions of the plan. */
bool trial_id_is_extra(const char *id);

/* Makes each folder a machine of its own, as a comparison needs. */
void results_keep_apart(Results *results);

/* Frees the trials for which `keep` is false. */
void results_filter(Results *results, gboolean (*keep)(const Trial *trial, gconstpointer data),
                    gconstpointer data);

void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
