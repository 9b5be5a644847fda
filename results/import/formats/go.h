#pragma once

#include "results/import/parsing/scan.h"

/* Reads "gc NUMBER @UPTIMEs" at the start of a line of Go's gctrace, and returns what follows, or
 * NULL. `number` may be NULL. */
const char *go_read_start(const char *line, gint64 *number, gint64 *uptime_ns);
