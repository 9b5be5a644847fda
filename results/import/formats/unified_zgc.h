/* This reads the lines that only ZGC writes: its cycles, and the tables of sizes before each ends.
 */
#pragma once

#include "results/import/formats/unified_line.h"

/* `text` follows "GC(ID) " and the generation's letter. */
void unified_read_zgc(const UnifiedLine *line, const char *text, gint64 time_ns);
