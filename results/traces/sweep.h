/* A Sweep scores the forecasts of several traces, for each size of window. */
#pragma once

#include "results/output/output.h"
#include "results/traces/forecast.h"
#include "results/traces/load.h"

typedef struct {
    Trace *trace; /* without its points */
    guint majors;
    ForecastScore naive, automatic, *scores; /* one for each window */
} SweptTrace;

typedef struct {
    GArray *windows; /* guint; the caller fills it */
    GArray *traces;  /* SweptTrace */
    json_t *rows;    /* of scores, or of each forecast */
    bool each;
} Sweep;

Sweep *sweep_new(bool each);
void sweep_free(Sweep *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* This is a TraceVisitor, whose `data` is the Sweep. */
void sweep_add(Trace *trace, void *data);
char *sweep_render(const Sweep *self, Format format);
