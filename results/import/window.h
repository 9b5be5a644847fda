/* A Window is the part of each run that `import --from` and `--to` select. */
#pragma once

#include "results/import/parsing/jvm_run.h"

typedef struct {
    enum { BOUND_NONE, BOUND_UPTIME, BOUND_DATE, BOUND_LOCAL_DATE } kind;
    gint64 time_ns; /* a local date is counted as if it were in UTC */
} Bound;

typedef struct {
    Bound from, to;
} Window;

/* Reads an uptime such as 90s or 1.5h, or a date such as 2026-01-05 10:30, with an optional zone.
 * A NULL text is no bound. A day without a time stands for its start, or with `is_end` its end. */
bool window_parse_bound(const char *text, bool is_end, Bound *bound, GError **error);

/* Keeps the pauses that start in the window, and what belongs to them. Fails if the run lacks the
 * kind of time that a bound is in. */
bool window_apply(const Window *window, JvmRun *run, GError **error);
/* Makes the run cover this interval of its own clock, but for a pause that lies across an end. */
void window_cut(JvmRun *run, gint64 from_ns, gint64 to_ns);
