/* This makes the shell script that starts gcstress on a host or node: start.sh, with arguments. */
#pragma once

#include <glib.h>

/* `other` is tried where `program` is missing; it may be NULL. `redirections` is shell text. */
char *script_new(const char *program, const char *other, const char *redirections);
