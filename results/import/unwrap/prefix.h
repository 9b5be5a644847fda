/* This takes off what terminals, containers and syslog add to a program's line. */
#pragma once

#include <glib.h>

/* Removes ANSI colour codes in place, and returns the new length. */
size_t prefix_drop_colours(char *line, size_t length);

/* Returns the program's own text. Adds to `origin` what the prefix says of who wrote it. */
char *prefix_skip(char *line, GString *origin);
