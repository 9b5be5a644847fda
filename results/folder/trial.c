/* A parsed record takes about 25 KB. A Trial keeps a slot for each field, shares what repeats from
 * trial to trial, and takes about 2 KB. */
#include "results/folder/trial.h"

#include "results/base/error.h"
#include "results/folder/files.h"

#include <math.h>
#include <string.h>

const char *const STATUS_NAMES[STATUS_COUNT] = {"ok",    "oom",     "timeout",
                                                "crash", "invalid", "skipped"};

typedef struct {
    const char *event;  /* interned */
    const char *reason; /* interned, or NULL */
    double parts[PART_COUNT];
} Counter;

typedef struct {
    const char *name; /* interned */
    double value;
} Statistic;

struct Trial {
    const Folder *folder;
    Status status;
    guint counter_count;
    Counter *counters;
    guint statistic_count;
    Statistic *statistics;
    Ages *ages;       /* or NULL */
    json_t *values[]; /* in the order of FIELDS; NULL for null */
};

static void release_value(gpointer value) {
    json_decref(value);
}

GHashTable *trial_pool_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_value);
}

static json_t *share(GHashTable *values, json_t *value) {
    if (json_is_number(value) || json_is_boolean(value))
        return json_incref(value);
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_t *known = g_hash_table_lookup(values, text);
    if (!known)
        g_hash_table_insert(values, g_steal_pointer(&text), known = json_incref(value));
    return json_incref(known);
}

/* What the value should have been, or NULL if it is that. */
static const char *expected_type(const Field *field, const json_t *value) {
    switch (field->unit) {
    case UNIT_TEXT:
        return json_is_string(value) ? NULL : "a string";
    case UNIT_FLAG:
        return json_is_boolean(value) ? NULL : "true or false";
    case UNIT_JSON:
        return json_is_object(value) || json_is_array(value) ? NULL : "an object or an array";
    default:
        if (field->can_be_negative && json_is_number(value))
            return NULL;
        return json_is_number(value) && json_number_value(value) >= 0 ? NULL : "a number from 0 up";
    }
}

static gboolean load_fields(Trial *trial, const json_t *record, GHashTable *values,
                            GError **error) {
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        json_t *value = json_object_get(record, FIELDS[i].name);
        if (!value || json_is_null(value))
            continue;
        const char *expected = expected_type(&FIELDS[i], value);
        if (expected) {
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s must be %s, or null",
                        FIELDS[i].name, expected);
            return FALSE;
        }
        if (!FIELDS[i].is_bulky)
            trial->values[i] = share(values, value);
    }
    return TRUE;
}

static void load_counters(Trial *trial, json_t *counters) {
    trial->counters = g_new(Counter, json_object_size(counters));
    const char *event;
    json_t *counts;
    json_object_foreach(counters, event, counts) {
        Counter *counter = &trial->counters[trial->counter_count++];
        counter->event = g_intern_string(event);
        counter->reason = g_intern_string(json_string_value(json_object_get(counts, "reason")));
        for (Part part = 0; part < PART_COUNT; part++) {
            const json_t *count = json_object_get(counts, PART_NAMES[part]);
            counter->parts[part] = json_is_number(count) ? json_number_value(count) : NAN;
        }
    }
}

static void load_statistics(Trial *trial, json_t *statistics) {
    trial->statistics = g_new(Statistic, json_object_size(statistics));
    const char *name;
    json_t *value;
    json_object_foreach(statistics, name, value) {
        if (json_is_number(value) && json_number_value(value) >= 0)
            trial->statistics[trial->statistic_count++] =
                (Statistic){g_intern_string(name), json_number_value(value)};
    }
}

static void load_ages(Trial *trial, const json_t *tenuring, const json_t *survival) {
    if (!json_is_array(tenuring))
        return;
    Ages *ages = trial->ages = g_new0(Ages, 1);
    for (size_t i = 0; i < TENURING_AGES; i++)
        ages->tenuring_bytes[i] = json_number_value(json_array_get(tenuring, i));
    for (size_t i = 0; i < json_array_size(survival); i++) {
        const json_t *bin = json_array_get(survival, i);
        double doublings = log2(json_number_value(json_object_get(bin, "age_bytes")));
        if (!(doublings >= 0 && doublings < SURVIVAL_BINS))
            continue;
        ages->observed[(size_t)doublings] = json_number_value(json_object_get(bin, "observed"));
        ages->alive[(size_t)doublings] = json_number_value(json_object_get(bin, "alive"));
    }
}

static gboolean load_identity(Trial *trial, GError **error) {
    const char *status = trial_text(trial, FIELD(status));
    while (trial->status < STATUS_COUNT && g_strcmp0(status, STATUS_NAMES[trial->status]) != 0)
        trial->status++;
    const char *id = trial_text(trial, FIELD(id));
    const char *problem = NULL;
    if (trial->status == STATUS_COUNT)
        problem = "status must be ok, oom, timeout, crash, invalid or skipped";
    else if (!id || !trial_id_is_valid(id))
        problem = "id is missing or not valid";
    else if (!trial_text(trial, FIELD(gc)))
        problem = "gc is missing";
    if (problem)
        g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, problem);
    return !problem;
}

Trial *trial_new(const Folder *folder, json_t *record, GHashTable *values, GError **error) {
    Trial *trial = g_malloc0(sizeof(Trial) + FIELD_COUNT * sizeof(json_t *));
    trial->folder = folder;
    if (!load_fields(trial, record, values, error) || !load_identity(trial, error)) {
        trial_free(trial);
        return NULL;
    }
    load_counters(trial, json_object_get(record, "counters"));
    load_statistics(trial, json_object_get(record, "gc_stats"));
    load_ages(trial, json_object_get(record, "tenuring_bytes"),
              json_object_get(record, "survival"));
    return trial;
}

void trial_free(Trial *trial) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        json_decref(trial->values[i]);
    g_free(trial->counters);
    g_free(trial->statistics);
    g_free(trial->ages);
    g_free(trial);
}

const Folder *trial_folder(const Trial *trial) {
    return trial->folder;
}

Status trial_status(const Trial *trial) {
    return trial->status;
}

json_t *const *trial_values(const Trial *trial) {
    return trial->values;
}

json_t *trial_json(const Trial *trial, const Field *field) {
    return field->parent || metric_is_overhead(field) ? NULL : trial->values[field - FIELDS];
}

const char *trial_text(const Trial *trial, const Field *field) {
    return json_string_value(trial_json(trial, field));
}

gboolean trial_is(const Trial *trial, const Field *field) {
    return json_is_true(trial_json(trial, field));
}

static const Counter *find_counter(const Trial *trial, const Field *metric) {
    for (guint i = 0; i < trial->counter_count; i++)
        if (trial->counters[i].event == metric_event(metric))
            return &trial->counters[i];
    return NULL;
}

double trial_number(const Trial *trial, const Field *field) {
    if (!field->parent) {
        const json_t *value = trial_json(trial, field);
        return json_is_number(value) ? json_number_value(value) : NAN;
    }
    for (guint i = 0; field->parent == FIELD(gc_stats) && i < trial->statistic_count; i++)
        if (trial->statistics[i].name == field->member)
            return trial->statistics[i].value;
    const Counter *counter = find_counter(trial, field);
    double divisor = field->parent == FIELD(per_object) ? trial_number(trial, FIELD(objects)) : 1;
    return counter && divisor > 0 ? counter->parts[field->part] / divisor : NAN;
}

const char *trial_null_reason(const Trial *trial, const Field *field) {
    const json_t *reasons = trial_json(trial, FIELD(null_reasons));
    if (!field->parent)
        return json_string_value(json_object_get(reasons, field->name)) ?: "not recorded";
    if (field->parent == FIELD(gc_stats))
        return "the collector has no such statistic";
    const Counter *counter = find_counter(trial, field);
    const char *reason =
        counter ? counter->reason : json_string_value(json_object_get(reasons, "counters"));
    return reason ?: "the event was not counted";
}

const char *trial_event(const Trial *trial, guint index) {
    return index < trial->counter_count ? trial->counters[index].event : NULL;
}

const char *trial_statistic(const Trial *trial, guint index) {
    return index < trial->statistic_count ? trial->statistics[index].name : NULL;
}

const Ages *trial_ages(const Trial *trial) {
    return trial->ages;
}

double trial_paused_share(const Trial *trial) {
    if (trial_has_flag(trial, "gap"))
        return NAN;
    double wall_s = trial_number(trial, FIELD(wall_s));
    return wall_s > 0 ? trial_number(trial, FIELD(pause_total_ms)) / 1e3 / wall_s : NAN;
}

const Field *const PACE_METRICS[PACE_COUNT] = {FIELD(wall_s), FIELD(latency_p99_us),
                                               FIELD(max_rate)};

Pace trial_pace(const Trial *trial) {
    return trial_number(trial, FIELD(percentile)) > 0 ? PACE_HIGHEST
           : trial_number(trial, FIELD(rate)) > 0     ? PACE_FIXED
                                                      : PACE_FULL;
}

bool trial_has_flag(const Trial *trial, const char *flag) {
    const json_t *flags = trial_json(trial, FIELD(flags));
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (g_strcmp0(json_string_value(json_array_get(flags, i)), flag) == 0)
            return TRUE;
    return FALSE;
}

gboolean trial_is_instrumented(const Trial *trial) {
    return trial_is(trial, FIELD(verify)) || trial_number(trial, FIELD(stress)) > 0;
}

char *trial_key(const Trial *trial, Role role, Key key) {
    return trial_key_without(trial, role, key, NULL);
}

char *trial_key_without(const Trial *trial, Role role, Key key, const Field *left_out) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (FIELDS[i].role != role || FIELDS[i].key < key || &FIELDS[i] == left_out)
            continue;
        const json_t *value = trial->values[i];
        if (json_is_string(value))
            g_string_append_printf(text, "%zu:%s", json_string_length(value),
                                   json_string_value(value));
        else if (json_is_number(value))
            g_string_append_printf(text, "%a", json_number_value(value));
        else if (value)
            g_string_append_c(text, json_is_true(value) ? 'y' : 'n');
        g_string_append_c(text, '|');
    }
    return g_string_free(text, FALSE);
}

char *trial_configuration_key(const Trial *trial) {
    g_autofree char *work = trial_key(trial, ROLE_WORK, KEY_LOCAL);
    g_autofree char *contender = trial_key(trial, ROLE_CONTENDER, KEY_LOCAL);
    return g_strconcat(work, contender, NULL);
}

char *trial_file(const Trial *trial, const char *name) {
    return g_build_filename(trial->folder->path, TRIALS_DIR, trial_text(trial, FIELD(id)), name,
                            NULL);
}
