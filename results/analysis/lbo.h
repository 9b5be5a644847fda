/* Lower-bound overhead: Cai et al., "Distilling the Real Cost of Production Garbage Collectors". */
#pragma once

#include <glib.h>

/* Fills in the `lbo` of each Configuration. */
void lbo_compute(GPtrArray *configurations);
