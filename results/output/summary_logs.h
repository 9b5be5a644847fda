/* The summary's table of imported logs. */
#pragma once

#include "results/analysis/summary.h"
#include "results/output/legend.h"

/* A row for each JVM run of the machine: a median over runs would hide the worst pause. */
void summary_put_logs(Page *page, Legend *legend, const Summary *summary, const char *machine);
