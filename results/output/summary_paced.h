/* The summary's tables of work that arrived on a schedule, and of real-time promises. */
#pragma once

#include "results/analysis/summary.h"
#include "results/output/legend.h"

void summary_put_paced(Page *page, Legend *legend, const Summary *summary, const char *machine);
void summary_put_promises(Page *page, Legend *legend, const Summary *summary, const char *machine);
