/* A fleet does a `run` on other machines. Each gets a task and sends back its trials as they finish
 * (see node.h), so the local folder has all that a resumed run needs. */
#pragma once

#include "harness/request/run_options.h"

/* Returns whether the request has a fleet option, or names a fleet's folder as its output. */
bool fleet_is_wanted(const Request *request);

/* Returns the exit status. After an interruption it ends the process with the same signal. */
int fleet_run(char **argv, const Flags *flags, const Request *request);
