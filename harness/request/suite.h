/* Finds the text of a suite: built in, or in a file. */
#pragma once

#include <glib.h>

#define SUITE_DEFAULT "quick"

GStrv suite_builtin_names(void);

/* The suite as valid UTF-8, in which other bytes have become U+FFFD. A built-in name wins over a
 * file of that name. */
char *suite_read(const char *name, GError **error);
/* Likewise, of a file that is a suite or is read like one. */
char *suite_read_file(const char *path, GError **error);
