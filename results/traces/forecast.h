/* Forecasts of major collections. After each one, the next is predicted from a window of the rows
 * before: old-space growth is regressed on young allocation, and that on time. */
#pragma once

#include "results/events/trace.h"

#include <stdbool.h>

typedef struct Forecaster Forecaster;

Forecaster *forecaster_new(void);
void forecaster_free(Forecaster *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecaster, forecaster_free)

/* Takes the points in order of time. Returns whether this one is a major collection. */
bool forecaster_add(Forecaster *self, const TracePoint *point);

guint forecaster_majors(const Forecaster *self);
double forecaster_major_s(const Forecaster *self, guint major);

/* The window of a forecast that repeats the last interval between major collections. */
enum { WINDOW_NAIVE = 0 };

/* When the one after `major` is to come, by what was known at `major`. NAN where the window shows
 * no growth. */
double forecaster_next_s(const Forecaster *self, guint major, guint window);

/* That forecast less the actual time, over the actual time to the collection, in percent. NAN if
 * either is unknown. */
double forecaster_error(const Forecaster *self, guint major, guint window);

typedef struct {
    guint forecasts, missing;
    double median_error, median_absolute_error, mean_absolute_error; /* NAN without forecasts */
} ForecastScore;

ForecastScore forecaster_score(const Forecaster *self, guint window);
