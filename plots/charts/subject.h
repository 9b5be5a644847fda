#pragma once

/* A configuration, with its settings as the phrases by which figures are grouped and captioned. */

#include "results/analysis/summary.h"

#include <stdbool.h>

/* In the order in which a plot that is too large for one figure is divided. */
typedef enum {
    SETTING_MACHINE,
    SETTING_SOURCE,
    SETTING_SCALING,
    SETTING_PIN,
    SETTING_GC_CPUS,
    SETTING_RATE,
    SETTING_DEADLINE,
    SETTING_THREADS,
    SETTING_HEAP,
    SETTING_WORKLOAD,
    SETTING_LIVE,
    SETTING_ITERATIONS,
    SETTING_ITEMS,
    SETTING_PREPARATION, /* warm-up and pretouch, where nothing else tells two apart */
    SETTING_STRUCTURE,
    SETTING_COUNT,
    SETTING_NONE = SETTING_COUNT,
} Setting;

typedef struct {
    /* Interned, so equal phrases are equal pointers. NULL where there is nothing to say. */
    const char *phrase[SETTING_COUNT];
} Settings;

typedef struct {
    const Configuration *configuration;
    Settings settings;
} Subject;

/* An array of Subject, without the instrumented and the skipped. With `as_requested`, threads and
 * GC CPUs are named as the user asked for them, so that `all` is one setting on every machine. */
GArray *subjects_new(const Summary *summary, bool as_requested);

/* Whether it was imported, and so ran no workload of ours. */
bool subject_is_log(const Configuration *configuration);
/* Whether a summary has configurations, and all were imported. */
bool subjects_are_logs(const Summary *summary);

/* The setting as a number; NAN where it is none. */
double subject_number(const Subject *subject, Setting setting);

/* A hashable form of the settings, but for one. */
GBytes *settings_key(Settings settings, Setting ignored);
