/* Without a log, `advise` runs the command once to learn its live size and its allocation rate. */
#pragma once

#include "harness/advice/experiment.h"

/* Fails if the command fails, or has no heap to size. */
Trace *first_run_trace(const Question *question, GError **error);
