#pragma once

#include "results/import/diagnosis/finding.h"

/* Looks for a leak, a heap that is too small, and premature promotion. */
void heap_rules_apply(Examination *self);
