#pragma once

#include "results/import/parsing/scan.h"

/* Reads "[PID:ISOLATE]  UPTIME ms: " at the start of a line of V8's --trace-gc, and returns what
 * follows, or NULL. */
const char *v8_read_start(const char *line, gint64 *uptime_ns);

/* Sets `name` to the process and isolate of such a line. Each isolate has a heap of its own. */
bool v8_read_isolate(const char *line, GString *name);
