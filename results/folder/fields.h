/* The fields of a trial's record, which fields.def declares, and the metrics that follow from them.
 */
#pragma once

#include "results/base/unit.h"

#include <glib.h>
#include <stdbool.h>

/* The heap_spec of the trials of `minheap`, without and with --keep-promise. */
#define HEAP_SPEC_MINIMUM "min"
#define HEAP_SPEC_PROMISE "promise"

typedef enum {
    ROLE_TRIAL,     /* about one trial: its id, status, checksum, raw details */
    ROLE_WORK,      /* a setting of the work, and of the CPUs it gets */
    ROLE_CONTENDER, /* a setting of what does the work */
    ROLE_MEASURE,   /* a number that has a median */
} Role;

typedef enum { BETTER_NEITHER, BETTER_LOWER, BETTER_HIGHER } Better;

typedef enum {
    KEY_NONE,
    KEY_LOCAL,   /* tells configurations apart on one machine */
    KEY_REQUEST, /* also must be equal for configurations to match across folders */
} Key;

/* What a measure rests on. Where a trial lacks one of these, record_lacks() makes every measure
 * that needs it null, with one reason. */
typedef enum {
    NEEDS_PAUSES = 1 << 0,
    NEEDS_EACH_PAUSE = 1 << 1,  /* the length of each pause, and not only sums */
    NEEDS_PAUSE_TIMES = 1 << 2, /* when each pause and stall began */
    NEEDS_STALLS = 1 << 3,
    NEEDS_LATENCY = 1 << 4,
    NEEDS_PROMISE = 1 << 5,    /* a collector that promises an MMU */
    NEEDS_GC_TIME = 1 << 6,    /* where that is an estimate, such a measure is ranked apart */
    NEEDS_RECLAIMING = 1 << 7, /* some time in which memory was reclaimed */
    NEEDS_COLLECTED = 1 << 8,  /* the number of bytes that were reclaimed */
    NEEDS_ITERATIONS = 1 << 9,
    NEEDS_DEADLINE = 1 << 10,
    NEEDS_COUNTERS = 1 << 11,
    NEEDS_LOG = 1 << 12, /* an imported log or a recording */
    NEEDS_SERVER = 1 << 13,
    NEEDS_ENERGY = 1 << 14,
} Needs;

typedef enum { PART_MUTATOR, PART_COLLECTOR, PART_TOTAL, PART_COUNT } Part;
extern const char *const PART_NAMES[PART_COUNT];

#define TRIAL(name, ...) FIELD_INDEX_##name,
#define SETTING TRIAL
#define AXIS TRIAL
#define MEASURE TRIAL
#define OVERHEAD TRIAL
enum {
#include "results/folder/fields.def"
    FIELD_COUNT = FIELD_INDEX_lbo_wall /* of the fields that a record holds */
};
#undef TRIAL
#undef AXIS

#define TRIAL(...)
#define AXIS(name, ...) AXIS_##name,
typedef enum {
#include "results/folder/fields.def"
    AXIS_TOTAL
} AxisId;
#undef TRIAL
#undef SETTING
#undef AXIS
#undef MEASURE
#undef OVERHEAD

typedef struct Field Field;
struct Field {
    const char *name;
    const char *title; /* in lower case, without the unit */
    const char *help;
    Role role;
    Unit unit;
    Better better;
    Key key;
    Needs needs;
    bool can_be_negative;
    bool is_bulky;     /* a loaded Trial keeps it in a compact form, or not at all */
    bool names_itself; /* a title gives its value alone, as in "paper" */

    /* Only an axis has these. */
    const char *option;
    AxisId axis;
    bool is_optional;     /* it does not apply to every trial, and a filter keeps the others */
    const Field *request; /* has the word that was asked for, such as "all" */
    const Field *amount;  /* has the number that a text such as "3x" came to */

    /* Only a metric inside counters, per_object or gc_stats has these. */
    const Field *parent;
    const char *member; /* the event or the statistic, interned */
    Part part;
};

extern const Field FIELDS[];
extern const Field *const AXES[AXIS_TOTAL];

/* The compiler checks the name. Each field has one address, so fields compare with ==. */
#define FIELD(name) (&FIELDS[FIELD_INDEX_##name])
#define FOR_EACH_FIELD(field)                                                                      \
    for (const Field *(field) = FIELDS; (field) < FIELDS + FIELD_COUNT; (field)++)

bool field_is_setting(const Field *field);
bool field_is_number(const Field *field);
/* The axis that an option of `run` sets, or NULL. */
const Field *axis_of_option(const char *option);

/* A metric is whatever can be ranked or plotted: a measure, an overhead, or one of these three.
 * They are made on first use, and last as long as the process. */
const Field *metric_of_counter(const char *event, Part part); /* counters.EVENT.PART */
const Field *metric_per_object(const char *event);            /* per_object.EVENT */
const Field *metric_of_statistic(const char *name);           /* gc_stats.NAME */
/* The metric that a user's text names, or NULL. */
const Field *metric_find(const char *name);
/* The names of the measures and overheads, ending with NULL. Free the array alone. */
const char **metric_names(void);
bool metric_is_overhead(const Field *metric);
/* The event that the metric counts, or NULL. */
const char *metric_event(const Field *metric);
/* Tables for people give a metric in this unit, after multiplying it by `scale`. */
typedef struct {
    Unit unit;
    double scale;
    const char *suffix;
} ShownUnit;
ShownUnit metric_shown_unit(const Field *metric);
/* What people call a metric; one that names an event is left as it is. */
const char *metric_title(const Field *metric);
