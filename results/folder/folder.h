/* One result folder, as loaded. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    char *path;
    json_t *manifest; /* see store.h */
    char *name;       /* its label, with its path added where another folder has the same label */
    /* The name its rows go under. Folders with the same label, build and machine, and with no
     * configuration in common, share it, unless results_keep_apart() was called. */
    char *machine;
    GPtrArray *trials; /* Trial, in the order they ran */
    GHashTable *trials_by_id;
    guint unfinished; /* configurations of its plan that still lack trials */
} Folder;
