/* The environment variables that change what allocators and collectors do. */
#pragma once

#include <jansson.h>

/* Those that are set, as an object in order of name. */
json_t *environment_describe(void);
/* A sentence that lists them, or NULL if none is set. Free it with g_free. */
char *environment_warning(void);
