/* Loading result folders. */
#pragma once

#include "results/folder/trial.h"

typedef struct {
    GPtrArray *folders;  /* Folder, in the order given */
    GPtrArray *warnings; /* strings for the user, such as a torn last line that was left out */
} Results;

/* `paths` ends with NULL. A damaged file is an error that names the file and line. */
Results *results_load(const char *const *paths, GError **error);

/* Makes each folder a machine of its own, as a comparison needs. */
void results_keep_apart(Results *results);

/* Frees the trials for which `keep` is false. */
void results_filter(Results *results, gboolean (*keep)(const Trial *trial, gconstpointer data),
                    gconstpointer data);

void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
