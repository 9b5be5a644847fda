/* Forecasts while a program runs, from its samples and from its log as that grows. */
#pragma once

#include "results/events/trace.h"

#include <stdio.h>

typedef struct Lookout Lookout;

/* It reads `log` without moving its offset, and writes forecast.csv to `out`. */
Lookout *lookout_new(int log, FILE *out, guint window);
void lookout_free(Lookout *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookout, lookout_free)

/* Takes a sample, or NULL at the end, and prints a forecast for each new major collection. */
void lookout_update(Lookout *self, const TracePoint *sample);
