/* A Remedy is the setting to try for a finding. docs/diagnosis.md names the source of each. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* One remedy lets G1 pause for this long, which a user's own goal may forbid. */
#define REMEDY_PAUSE_GOAL_MS 400
#define REMEDY_PAUSE_GOAL "-XX:MaxGCPauseMillis=" G_STRINGIFY(REMEDY_PAUSE_GOAL_MS)

/* A Setup is the runtime that a remedy is for. */
typedef struct {
    const char *format;    /* as in a record's log.format */
    const char *collector; /* as in a record's gc; NULL where unknown */
    int jdk;               /* the feature release, such as 8 or 17; 0 where unknown */
    double heap_bytes, young_bytes, region_bytes; /* NAN where unknown */
} Setup;

/* Sets the `advice` and `flags` of a finding, from its `id` and `figures`. */
void remedy_put(json_t *finding, const Setup *setup);
