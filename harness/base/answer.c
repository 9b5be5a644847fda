#include "harness/base/answer.h"

#include "results/base/json_text.h"

#include <math.h>

void arguments_add(GPtrArray *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(arguments, g_strdup_vprintf(format, values));
    va_end(values);
}

void arguments_extend(GPtrArray *arguments, const GPtrArray *more) {
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(arguments, g_strdup(more->pdata[i]));
}

const char *member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

guint64 member_count(const json_t *object, const char *key) {
    return (guint64)json_integer_value(json_object_get(object, key));
}

json_t *answer_new(const char *status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return json_pack("{s:s, s:o}", "status", status, "reason", json_from_text(reason));
}

bool answer_is(const json_t *answer, const char *status) {
    return g_str_equal(member_text(answer, "status"), status);
}

void answer_free(gpointer answer) {
    json_decref(answer);
}

double member_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
