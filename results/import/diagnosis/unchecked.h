#pragma once

#include "results/import/diagnosis/finding.h"

/* Returns the faults that could be there unseen, as an array of objects: `ids`, the `reason`, and
 * the logging `flags` that would tell, or null. */
json_t *unchecked_list(const Examination *found);
