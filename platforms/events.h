/* From the event names that users type to the counter plan that workers take. */
#pragma once

#include "platforms/error.h"

#include <stdbool.h>

/* Picks the one of `names` (NULL-terminated) that is most like `unknown`, or NULL. */
typedef const char *events_nearest(const char *unknown, const char *const *names);

/* Encodes --events: a comma list of short names, libpfm4 names, raw codes and "default"; or "none".
 * NULL means "default". Returns the one word for the worker's events=, which is "" for "none"; free
 * it with g_free. A bad list is a PLATFORM_ERROR_USAGE, whose message the caller prefixes with the
 * option or suite key. `root` is where /sys is found: "" outside tests. */
char *events_plan(const char *list, const char *root, events_nearest *nearest, GError **error);

/* Returns whether the list names the event itself, rather than only through "default". */
bool events_list_names(const char *list, const char *name);

typedef struct {
    const char *name;
    const char *help;
    bool by_default;
} events_short_name;

/* Returns the short name at this index, or NULL past the last. */
const events_short_name *events_short_name_at(size_t index);
