/* The environment variables that change what allocators and collectors do. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

bool environment_is_tuning(const char *name);
/* Those that are set, as an object in order of name. */
json_t *environment_describe(void);
/* A sentence that lists them, or NULL if none is set. Free it with g_free. */
char *environment_warning(void);

/* These take an environment and return the changed one. A setting is NAME=VALUE. */
GStrv environment_put(GStrv environment, const char *setting);
/* Adds to a variable that holds a list. */
GStrv environment_append(GStrv environment, const char *name, const char *separator,
                         const char *value);
/* Has the allocator of this name ask for huge pages. For `malloc`, which can be any library, it
 * sets the variables of all that have one. */
GStrv environment_ask_for_huge_pages(GStrv environment, const char *collector);
