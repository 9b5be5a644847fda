/* The energy that whole packages and their DRAM use, by RAPL. It comes from the kernel's `power`
 * PMU, or else from powercap. Nothing here calls malloc, but for energy_write_json(). */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Tests name a folder in this variable, under which a described /sys is found. */
#define ENERGY_ROOT_VARIABLE "GCSTRESS_ENERGY_ROOT"

enum {
    ENERGY_MOST_DOMAINS = 64,
    /* A powercap counter wraps after about 65 kJ, which takes a minute at 1 kW. */
    ENERGY_POLL_S = 10,
};

typedef struct {
    int file;
    bool is_dram;
    unsigned package;
    double joules_per_count;
    uint64_t range; /* at which it wraps; 0 for a perf event, which the kernel keeps in 64 bits */
    uint64_t last, sum;
} energy_domain;

typedef struct {
    const char *reason; /* why nothing is known, with how to allow it; or NULL */
    const char *source;
    unsigned count;
    energy_domain domains[ENERGY_MOST_DOMAINS];
    uint64_t start_ns, polled_ns, length_ns;
} energy_meter;

void energy_open(energy_meter *meter);
void energy_close(energy_meter *meter);

void energy_start(energy_meter *meter);
/* Call this at least every ENERGY_POLL_S, so that no wrap is missed. */
void energy_poll(energy_meter *meter);
/* A caller that wakes more often than that calls this instead. */
void energy_poll_if_due(energy_meter *meter);
void energy_stop(energy_meter *meter);

/* Returns NAN where there is a reason, or no domain of that kind. */
double energy_joules(const energy_meter *meter, bool of_dram);
/* Writes an array with the `package`, `domain` and `energy_j` of each domain. */
void energy_write_json(FILE *out, const energy_meter *meter);
