#pragma once

/* One trial, as in Figure 5 of Bacon's "Realtime Garbage Collection": heap in use and collector
 * activity, utilisation against its target, and a strip of single pauses. */

#include "plots/draw/figure_size.h"
#include "results/folder/trial.h"

typedef struct {
    const Trial *trial;
    const char *title;
    const GArray *pauses; /* Pause */
    gint64 window_ns;
    double target;  /* NAN for none */
    double strip_s; /* where the strip starts; NAN to put the worst window in its middle */
    FigureSize size;
} Timeline;

/* Writes timeline.gp and timeline.csv into `dir`, and the pictures. The run's length is known. */
bool timeline_draw(const Timeline *timeline, const char *dir, GError **error);
