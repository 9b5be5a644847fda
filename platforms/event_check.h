/* Tries a counter plan before a run, with the code that workers use. */
#pragma once

#include "platforms/probes/counter_kernel.h"

#include <glib.h>

typedef struct {
    char *name;
    char *reason; /* NULL: it can be counted */
    char *remedy; /* how to allow it; NULL where there is nothing to suggest */
    bool cpu_lacks_it;
} event_check;

/* An event_check for each event of a plan from events_plan(). Takes a few milliseconds. */
GPtrArray *event_check_plan(const char *plan);
/* Does the same through another kernel interface, with /proc and /sys under `root`. */
GPtrArray *event_check_plan_on(const counter_kernel *kernel, const char *root, const char *plan);

/* Drops the events that only "default" in the list asked for, and that a working PMU lacks: nothing
 * that a user does could help. They stay null in the results, with the reason. */
void event_check_excuse_defaults(GPtrArray *checks, const char *list);

/* For people: which events can't be counted, why, and how to allow them, on one or more lines with
 * no final newline. NULL when all can, which is what --require-counters asks. Free with g_free. */
char *event_check_problems(const GPtrArray *checks);
