/* A diagnosis says what is wrong in a run, and what its log is too thin to tell. */
#pragma once

#include "results/import/parsing/jvm_run.h"

#include <jansson.h>

/* Sets the record's `findings` and `unchecked`, and its rates, CPU times and safepoints. */
void diagnosis_put(json_t *record, const JvmRun *run);
