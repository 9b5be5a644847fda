/* This is what `advise` takes from a log's findings: which collectors to try first, and the changes
 * that no replay can show, because it has none of the program's own calls, classes or threads. */
#pragma once

#include "results/traces/load.h"

/* Returns how early to try a collector, given as `--gc` names it. The lowest comes first. */
int prescription_rank(const Trace *trace, double max_pause_s, const char *collector);

/* Returns the flags that the findings call for on a JVM's collector, such as "g1", in a heap that
 * the search sizes. With `replayed`, they are only those that a replay responds to. */
char *prescription_flags(const Trace *trace, const char *collector, bool replayed);

/* Returns a sentence on what to change first, or NULL if the log has no finding. */
char *prescription_lead(const Trace *trace, double max_pause_s, double max_heap_bytes);
