#include "results/output/rows.h"

#include "results/base/text.h"
#include "results/folder/files.h"

#include <math.h>

json_t *rows_number(double value) {
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) <= 0x1p53 ? json_integer((json_int_t)value)
                                                          : json_real(value);
}

json_t *rows_string(const char *text) {
    return text ? json_string(text) : json_null();
}

void rows_set_estimate(json_t *row, const char *name, Estimate estimate) {
    g_autofree char *low = g_strconcat(name, "_low", NULL);
    g_autofree char *high = g_strconcat(name, "_high", NULL);
    json_object_set_new(row, name, rows_number(estimate.value));
    json_object_set_new(row, low, rows_number(estimate.low));
    json_object_set_new(row, high, rows_number(estimate.high));
}

void rows_append_json(GString *out, const json_t *value, size_t flags) {
    g_autofree char *text =
        json_dumps(value, flags | JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_DIGITS);
    g_string_append(out, text);
}

static void append_cell(GString *out, const json_t *value) {
    g_autoptr(GString) text = g_string_new(json_string_value(value));
    if (!json_is_string(value) && !json_is_null(value))
        rows_append_json(text, value, JSON_COMPACT);
    g_autofree char *cell = text_csv_cell(text->str);
    g_string_append_printf(out, "%s,", cell);
}

static void append_members(GString *out, json_t *object, const char *prefix,
                           const char *const *spread, gboolean header) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        g_autofree char *name = g_strconcat(prefix, key, NULL);
        if (json_is_object(value) && (*prefix || g_strv_contains(spread, key))) {
            g_autofree char *longer = g_strconcat(name, ".", NULL);
            append_members(out, value, longer, spread, header);
        } else if (header) {
            json_auto_t *heading = json_string(name);
            append_cell(out, heading);
        } else {
            append_cell(out, value);
        }
    }
}

void rows_append_csv(GString *out, json_t *row, const char *const *spread, gboolean header) {
    append_members(out, row, "", spread, header);
    out->str[out->len - 1] = '\n';
}

char *rows_render(const json_t *rows, gboolean csv) {
    static const char *const NOTHING[] = {NULL};
    GString *out = g_string_new(NULL);
    if (!csv) {
        rows_append_json(out, rows, JSON_INDENT(2));
        g_string_append_c(out, '\n');
    }
    for (size_t i = 0; csv && i < json_array_size(rows); i++) {
        if (i == 0)
            rows_append_csv(out, json_array_get(rows, 0), NOTHING, TRUE);
        rows_append_csv(out, json_array_get(rows, i), NOTHING, FALSE);
    }
    return g_string_free(out, FALSE);
}

json_t *rows_request_of(const Configuration *configuration) {
    json_t *row = json_object();
    FOR_EACH_FIELD (field) {
        json_t *value = trial_json(configuration->settings, field);
        if (field->key == KEY_REQUEST || field == FIELD(source) || field == FIELD(huge_pages))
            json_object_set(row, field->name, value ? value : json_null());
    }
    return row;
}

void rows_set_judgement(json_t *row, Judgement judgement) {
    json_object_set_new(row, "verdict", rows_string(judgement.word));
    json_object_set_new(row, "more_reps",
                        judgement.more_reps ? json_integer(judgement.more_reps) : json_null());
}
