/* A LiveForecast predicts a running program's major collections from its samples and its log. */
#pragma once

#include "results/events/trace.h"

#include <stdio.h>

typedef struct LiveForecast LiveForecast;

/* The forecast reads `log` without moving its offset, and writes forecast.csv to `out`. */
LiveForecast *live_forecast_new(int log, FILE *out, guint window);
void live_forecast_free(LiveForecast *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveForecast, live_forecast_free)

/* Adds a sample, or NULL at the end, and prints a forecast for each new major collection. */
void live_forecast_update(LiveForecast *self, const TracePoint *sample);
