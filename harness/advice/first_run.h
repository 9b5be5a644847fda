/* Without a log, `advise` runs the command once to learn its live size and its allocation rate. */
#pragma once

#include "harness/advice/experiment.h"

/* Fails if the command fails, or has no heap to size. Without `--gc`, it sets the question's
 * collectors to those of the runtime that it finds. */
Trace *first_run_trace(Question *question, GError **error);
