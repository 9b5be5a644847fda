#include "results/base/text.h"

#include <math.h>
#include <string.h>

/* The driver sets no locale but LC_CTYPE, so printf writes a decimal point. */
static char *three_digits(double value, const char *suffix) {
    int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
    if (value > 0 && value < 0.9995)
        return g_strdup_printf("%#.3g%s", value, suffix);
    return g_strdup_printf("%.*f%s", decimals, value, suffix);
}

/* Moves to the next suffix for as long as the value would print with four digits. */
static char *scaled(double value, double step, const char *const *suffixes) {
    for (; value >= 999.5 && suffixes[1]; suffixes++)
        value /= step;
    return three_digits(value, *suffixes);
}

static char *number(double value) {
    if (value == 0 || (value >= 0.001 && value < 99999.5))
        return three_digits(value, "");
    g_autofree char *text = g_strdup_printf("%.2e", value);
    char *exponent = strchr(text, 'e');
    *exponent = '\0';
    return g_strdup_printf("%se%" G_GINT64_FORMAT, text, g_ascii_strtoll(exponent + 1, NULL, 10));
}

char *text_quantity(double value, Unit unit) {
    static const char *const TIMES[] = {" ns", " us", " ms", " s", NULL};
    static const char *const SIZES[] = {"K", "M", "G", "T", "P", NULL};
    if (!isfinite(value))
        return g_strdup("n/a");
    switch (unit) {
    case UNIT_S:
    case UNIT_MS:
    case UNIT_US:
    case UNIT_NS:
        return value == 0 ? g_strdup("0 s")
                          : scaled(value * pow(1000, UNIT_NS - unit), 1000, TIMES);
    case UNIT_BYTES:
        return value < 1024 ? g_strdup_printf("%.0fB", value) : scaled(value / 1024, 1024, SIZES);
    case UNIT_J:
        return scaled(value * 1000, 1000, (const char *const[]){" mJ", " J", " kJ", " MJ", NULL});
    case UNIT_SHARE:
        return three_digits(value * 100, "%");
    case UNIT_COUNT:
        return value == floor(value) && value < 1e7 ? g_strdup_printf("%.0f", value)
                                                    : number(value);
    default:
        return number(value);
    }
}

char *text_setting(const json_t *value, Unit unit) {
    if (!value || json_is_null(value))
        return g_strdup("none");
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "on" : "off");
    if (!json_is_number(value))
        return json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    double amount = json_number_value(value);
    const char *suffix = " KMGT";
    for (; unit == UNIT_BYTES && amount > 0 && fmod(amount, 1024) == 0 && suffix[1]; suffix++)
        amount /= 1024;
    return g_strchomp(g_strdup_printf("%.16g%c", amount, *suffix));
}

static char *factor(double value, int decimals) {
    if (isinf(value))
        return g_strdup("inf");
    return value >= 0.1 && value < 10 ? g_strdup_printf("%.*f", decimals, value)
                                      : text_quantity(value, UNIT_NUMBER);
}

char *text_spread(Estimate estimate) {
    if (isnan(estimate.low) || estimate.value == 0)
        return g_strdup("n/a");
    double below = 100 * (1 - estimate.low / estimate.value);
    double above = 100 * (estimate.high / estimate.value - 1);
    /* Rounded outwards, so that the interval shown is never too narrow. */
    return g_strdup_printf("-%.0f/+%.0f%%", ceil(below), ceil(above));
}

char *text_ratio(Estimate ratio) {
    /* The verdict rests on which side of 1 a bound is, so such a bound gets more digits. */
    double margin = fmin(fabs(ratio.low - 1), fabs(ratio.high - 1));
    int decimals = !(margin > 0 && margin < 0.005) ? 2 : margin < 0.0005 ? 4 : 3;
    g_autofree char *value = factor(ratio.value, decimals);
    if (isnan(ratio.low) || isnan(ratio.high))
        return g_steal_pointer(&value);
    g_autofree char *low = factor(ratio.low, decimals), *high = factor(ratio.high, decimals);
    return g_strdup_printf("%s [%s, %s]", value, low, high);
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);
        if (g_unichar_isspace(character))
            character = ' ';
        else if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT)
            character = '?';
        g_string_append_unichar(printable, character);
    }
    return g_string_free(printable, FALSE);
}

char *text_csv_cell(const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) cell = g_string_new(printable);
    char first = printable[strspn(printable, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    /* Some spreadsheets split at semicolons, which would start a new cell. */
    if (!strpbrk(cell->str, "\",;"))
        return g_strdup(cell->str);
    g_string_replace(cell, "\"", "\"\"", 0);
    return g_strconcat("\"", cell->str, "\"", NULL);
}

guint text_add_once(GPtrArray *list, const char *text) {
    guint index = list->len;
    if (text && !g_ptr_array_find_with_equal_func(list, text, g_str_equal, &index))
        g_ptr_array_add(list, (gpointer)text);
    return index;
}

char *text_join(const GPtrArray *list, const char *separator) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(text, "%s%s", i ? separator : "", (const char *)list->pdata[i]);
    return g_string_free(text, FALSE);
}

size_t byte_order_mark_length(const char *text) {
    static const char MARK[] = "\xEF\xBB\xBF";
    return g_str_has_prefix(text, MARK) ? strlen(MARK) : 0;
}

char *text_shell_words(const char *const *words) {
    GString *line = g_string_new(NULL);
    for (const char *const *word = words; *word; word++) {
        gboolean is_plain = g_regex_match_simple("^[\\w@%+=:,./-]+\\z", *word, G_REGEX_RAW, 0);
        g_autofree char *quoted = is_plain ? NULL : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word > words ? " " : "", quoted ?: *word);
    }
    return g_string_free(line, FALSE);
}
