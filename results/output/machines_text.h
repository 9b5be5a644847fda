/* Which machine is faster, by how much and why: for the terminal, the report and JSON alike.
 * `standpoints` is from standpoints_new(). */
#pragma once

#include "results/analysis/causes.h"
#include "results/output/table.h"

/* Returns strings: the answer first, and then the warnings. It is empty if there is no answer. */
GPtrArray *machines_sentences(const GArray *standpoints);
/* Returns each Table, some of which may have no rows. */
GPtrArray *machines_tables(const Comparison *comparison, const GArray *standpoints);
json_t *machines_json(const Comparison *comparison, const GArray *standpoints);

/* Returns a name such as "gen, all threads". */
char *gain_name(const Summary *summary, const char *gc, const char *threads_spec);
