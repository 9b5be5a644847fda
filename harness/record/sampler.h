/* Samples a running JVM from outside: HotSpot's counters, as jstat reads them, and /proc. */
#pragma once

#include "results/events/trace.h"

typedef struct {
    char *counters_path; /* NULL until the JVM has made the file */
    char *heap_file;     /* the file that backs ZGC's heap, or NULL */
    GPid jvm;
    double peak_rss_bytes;
} Sampler;

#define SAMPLER_START ((Sampler){.peak_rss_bytes = NAN})

/* Samples the JVM in that process group. The sample's time is from CLOCK_MONOTONIC. */
TracePoint sampler_read(Sampler *self, GPid group);
/* Removes the counters' file, which a JVM that was killed leaves behind. */
void sampler_finish(Sampler *self);
