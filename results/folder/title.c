#include "results/folder/title.h"

#include "results/base/text.h"
#include "results/base/values.h"

static const json_t *value_of(json_t *const *values, const Field *field) {
    return field ? values[field - FIELDS] : NULL;
}

/* The word that the user gave in place of a number, or NULL. */
static const char *requested_word(json_t *const *values, const Field *setting) {
    const char *request = json_string_value(value_of(values, setting->request));
    return request && !g_ascii_isdigit(*request) ? request : NULL;
}

static char *value_text(const json_t *value, Unit unit, Wording wording) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (unit == UNIT_MS && wording == WORDING_FLAGS)
        return value_format_time(json_number_value(value) / 1e3);
    g_autofree char *text = text_setting(value, unit);
    return g_strconcat(text, unit == UNIT_MS ? " ms" : "", NULL);
}

char *title_phrase(json_t *const *values, const Field *setting, Wording wording) {
    bool as_flags = wording == WORDING_FLAGS;
    const json_t *value = value_of(values, setting),
                 *percentile = value_of(values, FIELD(percentile));
    if (setting == FIELD(rate) && percentile)
        return g_strdup_printf("%s for p%g", as_flags ? "rate max" : "highest rate",
                               json_number_value(percentile));
    if (!value)
        return NULL;
    const char *word = requested_word(values, setting);
    const char *label = as_flags && setting->option ? setting->option : setting->title;
    if (word && wording == WORDING_REQUEST)
        return g_strdup_printf("%s %s", label, word);
    if (as_flags && json_is_true(value))
        return g_strdup(label);
    g_autofree char *text = value_text(value, setting->unit, wording);
    GString *phrase = g_string_new(NULL);
    if (setting->names_itself || (setting == FIELD(scaling) && as_flags))
        g_string_append(phrase, text);
    else if (setting == FIELD(threads) && value_of(values, FIELD(command)))
        g_string_printf(phrase, "%s CPU%s", text, g_str_equal(text, "1") ? "" : "s");
    else if (setting == FIELD(threads) || setting == FIELD(scaling))
        g_string_printf(phrase, "%s %s", text, g_str_equal(text, "1") ? "thread" : label);
    else
        g_string_printf(phrase, "%s %s", label, text);
    if (word && !value_of(values, FIELD(load)) && (as_flags || setting == FIELD(threads)))
        g_string_append_printf(phrase, " (%s)", word);
    return g_string_free(phrase, FALSE);
}

void title_append(GString *title, json_t *const *values, const Field *setting, Wording wording) {
    g_autofree char *phrase = title_phrase(values, setting, wording);
    if (phrase)
        g_string_append_printf(title, ", %s", phrase);
}

bool title_can_omit(json_t *const *values, const Field *setting) {
    const json_t *value = value_of(values, setting);
    if (requested_word(values, setting) ||
        (setting == FIELD(rate) && value_of(values, FIELD(percentile))))
        return false;
    return !value || json_is_false(value) ||
           (json_is_number(value) && json_number_value(value) == 0);
}

void title_order(const guint *first, guint count, guint *order, guint total) {
    g_autofree bool *placed = g_new0(bool, total);
    for (guint i = 0; i < count; i++)
        placed[order[i] = first[i]] = true;
    for (guint each = 0; each < total; each++)
        if (!placed[each])
            order[count++] = each;
}
