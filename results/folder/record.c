#include "results/folder/record.h"

#include <math.h>

json_t *record_get(const json_t *record, const Field *field) {
    json_t *value = json_object_get(record, field->name);
    return json_is_null(value) ? NULL : value;
}

double record_number(const json_t *record, const Field *field) {
    const json_t *value = record_get(record, field);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool record_text_is(const json_t *record, const Field *field, const char *text) {
    return g_strcmp0(json_string_value(record_get(record, field)), text) == 0;
}

void record_put(json_t *record, const Field *field, json_t *value) {
    json_object_set_new(record, field->name, value ?: json_null());
    if (record_get(record, field))
        json_object_del(record_get(record, FIELD(null_reasons)), field->name);
}

void record_put_number(json_t *record, const Field *field, double value) {
    bool is_whole = field->unit == UNIT_COUNT || field->unit == UNIT_BYTES;
    if (is_whole ? fabs(value) < 0x1p63 : isfinite(value))
        record_put(record, field, is_whole ? json_integer((json_int_t)value) : json_real(value));
}

void record_put_null(json_t *record, const Field *field, const char *reason) {
    record_put(record, field, NULL);
    if (!record_get(record, FIELD(null_reasons)))
        record_put(record, FIELD(null_reasons), json_object());
    json_object_set_new(record_get(record, FIELD(null_reasons)), field->name, json_string(reason));
}

static bool is_settled(const json_t *record, const Field *field) {
    return record_get(record, field) || record_get(record_get(record, FIELD(null_reasons)), field);
}

void record_explain(json_t *record, const Field *field, const char *reason) {
    if (reason && !is_settled(record, field))
        record_put_null(record, field, reason);
}

void record_lacks(json_t *record, Needs needs, const char *reason) {
    FOR_EACH_FIELD (field)
        if (field->needs & needs)
            record_explain(record, field, reason);
}

void record_derive(json_t *record, const Field *field, double value,
                   const char *reason_if_unknown) {
    if (!is_settled(record, field))
        record_put_number(record, field, value);
    record_explain(record, field, reason_if_unknown);
}

void record_drop_count(json_t *counters, const char *event, const char *reason) {
    json_t *counts = json_object_get(counters, event);
    if (!counts)
        return;
    for (Part part = 0; part < PART_COUNT; part++)
        json_object_set_new(counts, PART_NAMES[part], json_null());
    json_object_set_new(counts, "reason", json_string(reason));
}
