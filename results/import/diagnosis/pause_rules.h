#pragma once

#include "results/import/diagnosis/finding.h"

/* Looks for what makes pauses happen or last: their causes, failures, CPUs and safepoints. */
void pause_rules_apply(Examination *self);
