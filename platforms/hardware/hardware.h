/* Measures what the machine can do, in a few seconds. docs/machines.md describes each figure. */
#pragma once

#include "platforms/topology.h"

#include <jansson.h>

typedef enum {
    PROBE_CLOCK,
    PROBE_CPU_SHARE,
    PROBE_CPU_SHARE_ALL,
    PROBE_CACHE_LATENCY,
    PROBE_LATENCY,
    PROBE_HUGE_LATENCY,
    PROBE_OVERLAP,
    PROBE_READ,
    PROBE_WRITE,
    PROBE_COPY,
    PROBE_READ_ALL,
    PROBE_WRITE_ALL,
    PROBE_COPY_ALL,
    PROBE_LINE,
    PROBE_REMOTE_LINE,
    PROBE_REMOTE_LATENCY,
    PROBE_FAULT,
    PROBE_COUNT
} ProbeId;

typedef struct {
    const char *key, *title;
    const char *unit; /* for people, who get the value times `scale` */
    double scale;
    bool is_cost; /* less is better */
} ProbeKind;

extern const ProbeKind PROBE_KINDS[PROBE_COUNT];

/* Returns an object with each key above, `latency_curve`, `duration_s` and `null_reasons`. */
json_t *hardware_probe(const topology *machine);

/* Both take such an object, or NULL. They give NAN and "n/a" for what it lacks. */
double hardware_figure(const json_t *probes, ProbeId id);
char *hardware_figure_text(const json_t *probes, ProbeId id);

/* The CPUs that the probes use. A CPU is NULL where the machine has none of that kind. */
typedef struct {
    const topology_cpu *first, *same_package, *other_package, *other_node;
} ProbeCpus;
ProbeCpus hardware_choose_cpus(const topology *machine);
