/* The value of --hosts is a list of host names and of files that hold names. */
#pragma once

#include "harness/request/run_options.h"

#define MAX_MACHINES 256

/* Refuses a name with a character that means something to a shell, to GNU parallel or in a path. */
bool hosts_check(const char *name, GError **error);

/* Returns the names, checked and without repeats, in the user's order. */
GPtrArray *hosts_read(const Setting *setting, GError **error);
