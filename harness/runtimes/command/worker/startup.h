/* What a process was started with. A wrapper script may have changed it from what we gave. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each is NULL where it is unknown. Some servers write their title over the environment. */
typedef struct {
    GStrv arguments, environment;
    char *error_file; /* where its standard error leads */
} Startup;

/* `folder` is the process's in /proc. What can't be read stays as it was. An environment also looks
 * empty during an exec, so that counts only after a reading that found the arguments, and only
 * until a later one finds variables. */
void startup_read(Startup *self, const char *folder);
void startup_clear(Startup *self);

/* Returns the variable's value, "" if it was not set, or NULL if that is unknown. */
const char *startup_variable(const Startup *self, const char *name);
/* Returns whether the variable is known not to have `value`, alone or as a part of a list. */
bool startup_lacks(const Startup *self, const char *name, const char *value);
