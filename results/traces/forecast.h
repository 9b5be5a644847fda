/* A Forecaster predicts the next major collection after each one, from a window of the trace's last
 * rows. It regresses old-space growth on young allocation, and that on time. */
#pragma once

#include "results/events/trace.h"

#include <stdbool.h>

typedef struct Forecaster Forecaster;

Forecaster *forecaster_new(void);
void forecaster_free(Forecaster *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecaster, forecaster_free)

/* Add the points in order of time. Returns whether this one is a major collection. */
bool forecaster_add(Forecaster *self, const TracePoint *point);

guint forecaster_majors(const Forecaster *self);
double forecaster_major_s(const Forecaster *self, guint major);

/* No real window is as small as these two. The first selects the forecast that repeats the last
 * interval between majors. The second selects that or the regression over AUTO_ROWS rows, whichever
 * has lately erred less in this trace. */
enum { WINDOW_NAIVE = 0, WINDOW_AUTO = 1, AUTO_ROWS = 100 };

/* Predicts the time of the major collection after `major`, from what was known at `major`. Returns
 * NAN if the window shows no growth. */
double forecaster_next_s(const Forecaster *self, guint major, guint window);

/* Returns that forecast's error, as a percentage of the actual time to the collection, or NAN if
 * either is unknown. A late forecast has a positive error. */
double forecaster_error(const Forecaster *self, guint major, guint window);

typedef struct {
    guint forecasts, missing;
    double median_error, median_absolute_error, mean_absolute_error; /* NAN without forecasts */
} ForecastScore;

ForecastScore forecaster_score(const Forecaster *self, guint window);
