/* A trial's record as loaded, in a compact form. */
#pragma once

#include "results/folder/fields.h"
#include "results/folder/folder.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct Trial Trial;

typedef enum {
    TRIAL_OK,
    TRIAL_OOM,
    TRIAL_TIMEOUT,
    TRIAL_CRASH,
    TRIAL_INVALID,
    TRIAL_SKIPPED,
    STATUS_COUNT,
} Status;

extern const char *const STATUS_NAMES[STATUS_COUNT];

/* `values` is a table from trial_pool_new(), in which trials share equal strings and objects.
 * Fails if the id, the status or the type of a field is wrong. */
Trial *trial_new(const Folder *folder, json_t *record, GHashTable *values, GError **error);
GHashTable *trial_pool_new(void);
void trial_free(Trial *trial);

const Folder *trial_folder(const Trial *trial);
Status trial_status(const Trial *trial);

/* A numeric field or a metric (see metric_find). NAN where it is null. */
double trial_number(const Trial *trial, const Field *field);
/* NULL where it is null. Users' text: escape it for wherever it goes. */
const char *trial_text(const Trial *trial, const Field *field);
gboolean trial_is(const Trial *trial, const Field *field);
/* Any field, borrowed; NULL where it is null. The bulky ones are not loaded: cpus and
 * counters_by_thread; counters, per_object and gc_stats are read through trial_number(), and
 * tenuring_bytes and survival through trial_ages(). */
json_t *trial_json(const Trial *trial, const Field *field);
/* All the values, in the order of FIELDS. */
json_t *const *trial_values(const Trial *trial);
/* Why a field or metric is null. Never NULL. */
const char *trial_null_reason(const Trial *trial, const Field *field);

/* The name of the index-th event that was counted, or NULL past the last. */
const char *trial_event(const Trial *trial, guint index);

/* Likewise, of gc_stats. */
const char *trial_statistic(const Trial *trial, guint index);

enum { TENURING_AGES = 15, SURVIVAL_BINS = 64 };

/* Bin N of the survival curve holds the ages from 2^N bytes up to twice that. */
typedef struct {
    double tenuring_bytes[TENURING_AGES];
    double observed[SURVIVAL_BINS], alive[SURVIVAL_BINS];
} Ages;

/* NULL where the collector records none. */
const Ages *trial_ages(const Trial *trial);

/* The share of an imported log's time that its pauses took. NAN where it has a gap or no times. */
double trial_paused_share(const Trial *trial);

/* How its iterations were issued: back to back, at a given rate, or at the highest that works. */
typedef enum { PACE_FULL, PACE_FIXED, PACE_HIGHEST, PACE_COUNT } Pace;
Pace trial_pace(const Trial *trial);
/* The metric that tells which collector did best, at each pace. */
extern const Field *const PACE_METRICS[PACE_COUNT];

bool trial_has_flag(const Trial *trial, const char *flag);

/* Run with --verify or --stress, so that its timings compare with nothing. */
gboolean trial_is_instrumented(const Trial *trial);

/* The settings of one role whose key is at least `key`, as a string to test for equality. */
char *trial_key(const Trial *trial, Role role, Key key);
char *trial_key_without(const Trial *trial, Role role, Key key, const Field *left_out);
/* Equal for the repetitions of one configuration. */
char *trial_configuration_key(const Trial *trial);

/* The path of one of the trial's files, such as "pauses.csv". */
char *trial_file(const Trial *trial, const char *name);
