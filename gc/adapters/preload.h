/* Making a chosen library serve malloc, and proving that it does. dlopen won't do: a library must
 * be preloaded to replace malloc, and a preload that fails is only a warning. */
#pragma once

#include "gc/collector.h"

#define GC_LIBC_FILE "libc.so.6"

extern const char gc_preload_not_found[];

/* `files` are the names or paths under which the library may be found, ending in null. Runs `argv`
 * again in place of this process until LD_PRELOAD names one that loads, and no other malloc. */
gc_library gc_preload(const char *const *files, char **argv);

/* Returns the symbol if the library that serves malloc defines it, and otherwise null. */
void *gc_malloc_symbol(const char *name);
