/* Forecasts while a program runs, from its samples and from its log as that grows. */
#pragma once

#include "results/events/trace.h"

#include <stdio.h>

typedef struct LiveForecast LiveForecast;

/* It reads `log` without moving its offset, and writes forecast.csv to `out`. */
LiveForecast *live_forecast_new(int log, FILE *out, guint window);
void live_forecast_free(LiveForecast *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveForecast, live_forecast_free)

/* Takes a sample, or NULL at the end, and prints a forecast for each new major collection. */
void live_forecast_update(LiveForecast *self, const TracePoint *sample);
