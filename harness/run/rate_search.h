/* The search for the highest rate at which a percentile of the iterations meets the deadline. */
#pragma once

#include "harness/run/launcher.h"

/* One repetition, which is a whole search. Its record and files are those of a second trial that
 * met the goal at the rate found, or else of the trial that ended the search. */
json_t *rate_search_run(Launcher *launcher, const Job *job, guint rep, GError **error);
