/* How users name a collector, a workload or a metric, and how tables label a library. */
#pragma once

#include "results/base/values.h"
#include "results/folder/load.h"

typedef enum { FIT_NONE, FIT_PARTLY, FIT_EXACTLY } Fit;

/* `gen` fits `gen:nursery=2M` partly. So does `g1` fit `jvm-g1`, whose prefix is a runtime's name.
 */
Fit spec_fit(const ValueSpec *wanted, const char *value);

/* The collectors of the folders from `first` up to `end`, each once, as borrowed strings. */
GPtrArray *collectors_in(const Results *results, guint first, guint end);

/* Maps each collector whose only option is `lib` to the name of that file, with as many of its
 * folders as tell it from the others. */
GHashTable *collector_labels(const GPtrArray *collectors);

/* Those of the collectors that the text fits best, borrowed. A library's label fits it too. */
GPtrArray *collectors_named(const char *text, const GPtrArray *collectors);
/* The one that it fits, or NULL with a usage error that says what there is. */
const char *collector_find(const char *text, const GPtrArray *collectors, GError **error);

/* The metric of --metric, which must be a cost or a gain. Errors are usage errors. */
bool metric_parse(const char *text, const Field **metric, GError **error);
