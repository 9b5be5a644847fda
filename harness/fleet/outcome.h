/* The end of a fleet's run: a report in each folder, and their comparison in the one above. */
#pragma once

#include "harness/fleet/roster.h"

/* Returns the exit status that the trials call for. */
int outcome_write(const Roster *roster, const char *dir, bool with_reports);
