/* What to count, in the form that the driver hands to a worker:
 *
 *   plan     = "" | KINDS *("," NAME 1*("@" encoding))
 *   encoding = "u" FIELD | "p" KIND "." TYPE "." CONFIG "." CONFIG1 "." EXCLUDED
 *
 * All numbers are hexadecimal. KINDS is the number of core PMUs: more than one on a hybrid CPU. "u"
 * is a field of the thread's resource usage, "p" a perf event. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COUNTER_MAX_EVENTS = 32, COUNTER_MAX_KINDS = 8, COUNTER_MAX_NAME = 127 };

/* The kernel keeps these for every thread, whatever perf_event_paranoid says. */
typedef enum {
    COUNTER_USAGE_FAULTS,
    COUNTER_USAGE_MINOR_FAULTS,
    COUNTER_USAGE_MAJOR_FAULTS,
    COUNTER_USAGE_SWITCHES,
    COUNTER_USAGE_FIELDS
} counter_usage_field;

enum { COUNTER_EXCLUDE_USER = 1, COUNTER_EXCLUDE_KERNEL = 2 };

typedef struct {
    unsigned kind; /* which core PMU, from 1; 0 for an event that counts on every CPU */
    uint32_t type;
    uint64_t config, config1;
    unsigned excluded;
} counter_encoding;

typedef struct {
    char name[COUNTER_MAX_NAME + 1];
    size_t encoding_count; /* one for each kind of core that has the event; 0 for a usage field */
    counter_encoding encodings[COUNTER_MAX_KINDS];
    counter_usage_field usage_field;
} counter_event;

/* A zeroed plan has no events. */
typedef struct counter_plan {
    unsigned kinds;
    size_t event_count;
    counter_event events[COUNTER_MAX_EVENTS];
} counter_plan;

/* On failure the plan has no events. */
bool counter_plan_parse(counter_plan *plan, const char *text);
