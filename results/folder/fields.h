/* The fields of a trial's record, declared once. The table is in fields.c. */
#pragma once

#include <glib.h>

/* The heap_spec of the trials of `minheap`, without and with --keep-promise. */
#define HEAP_SPEC_MINIMUM "min"
#define HEAP_SPEC_PROMISE "promise"

typedef enum {
    ROLE_TRIAL,     /* about one trial: its id, status, checksum, raw details */
    ROLE_WORK,      /* a setting of the work, and of the CPUs it gets */
    ROLE_CONTENDER, /* a setting of what does the work */
    ROLE_MEASURE,   /* a number that has a median */
} Role;

typedef enum {
    UNIT_TEXT,
    UNIT_FLAG,
    UNIT_JSON, /* an object or an array */
    UNIT_COUNT,
    UNIT_NUMBER,
    UNIT_SHARE, /* 0 to 1 */
    UNIT_BYTES,
    UNIT_S,
    UNIT_MS,
    UNIT_US,
    UNIT_NS,
} Unit;

typedef enum { BETTER_NEITHER, BETTER_LOWER, BETTER_HIGHER } Better;

typedef enum {
    KEY_NONE,
    KEY_LOCAL,   /* tells configurations apart on one machine */
    KEY_REQUEST, /* also must be equal for configurations to match across folders */
} Key;

typedef struct {
    const char *name;
    Role role;
    Unit unit;
    Better better;
    Key key;
    gboolean rests_on_gc_time; /* an estimate where gc_time_estimated is true, and ranked apart */
    const char *title;         /* lower case, without the unit */
    const char *help;
} Field;

extern const Field FIELDS[];
extern const size_t FIELD_COUNT;

const Field *field_find(const char *name); /* NULL if there is none */
gboolean field_is_setting(const Field *field);
gboolean field_is_number(const Field *field);

/* A metric is the name of a measure, or `gc_stats.NAME`, or `per_object.EVENT`, or
 * `counters.EVENT.PART` where PART is mutator, collector or total. Returns the field that describes
 * it, or NULL. */
const Field *metric_find(const char *metric);

/* The metrics with fixed names, ending with NULL. Free the array alone. */
const char **metric_names(void);
