#pragma once

#include <glib.h>

/* Appends a file that is compiled in, named by its path below plots/. */
void resource_append(GString *out, const char *path);
