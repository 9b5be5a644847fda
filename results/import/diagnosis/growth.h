/* This tells whether what survives old collections keeps rising. */
#pragma once

#include "results/import/diagnosis/history.h"

/* Fewer old collections than this show no trend. */
enum { GROWTH_LEAST_COLLECTIONS = 4 };

typedef struct {
    double bytes_per_s; /* over the later half of the log; NAN where unknown */
    bool keeps_rising;
} Growth;

Growth growth_of(const History *history);
