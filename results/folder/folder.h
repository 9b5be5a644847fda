/* Loading result folders. */
#pragma once

#include "results/folder/trial.h"

struct Folder {
    char *path;
    json_t *manifest; /* see store.h */
    char *name;       /* its label, with its path added where another folder has the same label */
    /* The name its rows go under. Folders with the same label, build and machine, and with no
     * configuration in common, share it, unless results_keep_apart() was called. */
    char *machine;
    GPtrArray *trials; /* Trial, in the order they ran */
    guint unfinished;  /* configurations of its plan that still lack trials */
};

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
