/* This tells whether what survives old collections keeps rising. */
#pragma once

#include "results/import/diagnosis/history.h"

/* Fewer old collections than this show no trend. */
enum { GROWTH_LEAST_COLLECTIONS = 4 };

typedef struct {
    double bytes_per_s; /* over the later half of the log; NAN where unknown */
    GArray *rising;     /* OldCollection: those that keep rising; NULL if none do */
    bool filled_heap;   /* the rise ended in a full heap, most of which was then freed */
} Growth;

Growth growth_of(const History *history);
void growth_clear(Growth *self);
