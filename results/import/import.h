/* Turns GC logs into a result folder, with a trial for each JVM run. */
#pragma once

#include "results/import/window.h"

#include <jansson.h>

/* `paths` ends with NULL. Reads every log before it makes `dir`, so a refusal leaves nothing
 * behind. Adds to `notes` the strings that the user must see, such as each line that could not be
 * read. */
gboolean import_logs(const char *const *paths, const Window *window, const json_t *manifest,
                     const char *dir, GPtrArray *notes, GError **error);
