/* Several processes may write to one file. This tells them apart by a line's origin, by the pid or
 * V8 isolate on the line, or by the start of its JVM. */
#pragma once

#include "results/import/unwrap/survey.h"

typedef struct Writers Writers;

Writers *writers_new(void);
void writers_free(Writers *self);

/* Returns the line's writer. They are numbered from 0, in the order of their first lines. */
guint writers_find(Writers *self, const LogLine *line, bool by_birth);

/* Returns a name such as "web-1" or "pid 4711", interned, or NULL if it has none. */
const char *writers_name(const Writers *self, guint number);
