/* A fleet's run ends with a report for each machine, and a comparison in the parent folder. */
#pragma once

#include "harness/fleet/roster.h"

/* Returns the exit status that the trials call for. */
int outcome_write(const Roster *roster, const char *dir, bool with_reports);
