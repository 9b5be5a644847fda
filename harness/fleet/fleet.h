/* `run` on other machines. Each gets an order and sends back its trials as they finish (node.h), so
 * all that a resumed run needs is in the folder here. */
#pragma once

#include "harness/request/run_options.h"

/* Whether it has an option of a fleet, or resumes a fleet's folder. */
bool fleet_is_wanted(const Request *request);

/* Returns the exit status. After an interruption it ends the process with the same signal. */
int fleet_run(char **argv, const Flags *flags, const Request *request);
