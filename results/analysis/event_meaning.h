/* One name can stand for different hardware events on different CPUs. */
#pragma once

#include "results/folder/load.h"

/* Why the counts behind a metric can't be compared between these folders' machines, as an interned
 * phrase. NULL if they can, or if the metric is of no event. */
const char *event_why_unlike(const Field *metric, const Folder *a, const Folder *b);
