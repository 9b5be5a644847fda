#pragma once

/* A Timeline shows one trial as Figure 5 of Bacon's "Realtime Garbage Collection" does: heap in use
 * and collector activity, utilisation against its target, and a strip of single pauses. */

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

/* Writes timeline.gp, timeline.csv and the pictures into `dir`. The trial needs a wall time. */
bool timeline_draw(const Timeline *timeline, const char *dir, GError **error);
