#pragma once

/* A configuration, with its settings as the phrases by which figures are grouped and captioned. */

#include "plots/draw/figure.h"
#include "results/analysis/summary.h"

#include <stdbool.h>

/* A phrase's place is the AxisId of its axis, or one of these. */
enum {
    PHRASE_MACHINE = AXIS_TOTAL,
    PHRASE_SOURCE,
    PHRASE_PREPARATION, /* warm-up and pretouch, where nothing else tells two apart */
    /* Only a panel has the rest. */
    PHRASE_PART,  /* its share of the curves, where they are too many for one panel */
    PHRASE_BATCH, /* the iterations in one latency sample */
    PHRASE_DRIFT, /* a heap that changes along its axis */
    PHRASE_TOTAL,
    PHRASE_NONE = PHRASE_TOTAL,
};

typedef struct {
    /* They are interned, so equal phrases are equal pointers. NULL means there is nothing to say.
     */
    const char *phrase[PHRASE_TOTAL];
} Settings;

/* Each fills `order` with all the places: as a caption names them, and as a plot that is too large
 * for one figure is divided. */
void phrases_in_caption_order(guint order[PHRASE_TOTAL]);
void phrases_in_division_order(guint order[PHRASE_TOTAL]);

typedef struct {
    const Configuration *configuration;
    Settings settings;
} Subject;

/* An array of Subject, without the instrumented and the skipped. With `as_requested`, threads and
 * GC CPUs are named as the user asked for them, so that `all` is one setting on every machine. */
GArray *subjects_new(const Summary *summary, bool as_requested);

/* Whether it was imported, and so ran no workload of ours. */
bool subject_is_log(const Configuration *configuration);
bool subject_is_command(const Configuration *configuration);
/* Whether a summary has configurations, and all were imported. */
bool subjects_are_logs(const Summary *summary);

/* Whether none is of a log or of a user's command. */
bool subjects_are_workloads(const Summary *summary);

Origin subject_origin(const Summary *summary, const Configuration *configuration);

/* Its place on an axis, or NAN where that is no number. */
double subject_number(const Subject *subject, const Field *axis);

/* A hashable form of the settings, but for one. */
GBytes *settings_key(Settings settings, guint ignored);
