/* The value of --hosts: names, and files of names. */
#pragma once

#include "harness/request/run_options.h"

#define MAX_MACHINES 256

/* Refuses a name with a character that means something to a shell, to GNU parallel or in a path. */
bool hosts_check(const char *name, GError **error);

/* The names, checked and each once, in the order given. */
GPtrArray *hosts_read(const Setting *setting, GError **error);
