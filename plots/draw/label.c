#include "plots/draw/label.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

char *label_shorten(const char *text, guint width) {
    g_autofree char *line = text_printable(text);
    glong length = g_utf8_strlen(line, -1);
    if (length <= (glong)width)
        return g_steal_pointer(&line);
    glong kept = MAX(width, 3) - 1;
    g_autofree char *head = g_utf8_substring(line, 0, kept / 2);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(line, length - (kept - kept / 2)), NULL);
}

/* Returns where to break the first line of a text that is longer than `width`. */
static const char *line_end(const char *text, guint width) {
    const char *limit = g_utf8_offset_to_pointer(text, width);
    const char *comma = g_strrstr_len(text, limit - text + 1, ", ");
    if (comma && comma - text > (limit - text) * 3 / 4)
        return comma + 1;
    const char *space = g_strrstr_len(text, limit - text + 1, " ");
    return space && space > text ? space : limit;
}

GStrv label_wrap(const char *text, guint width) {
    g_autofree char *whole = text_printable(text);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *at = whole; *at;) {
        const char *end =
            g_utf8_strlen(at, -1) <= (glong)width ? strchr(at, '\0') : line_end(at, MAX(width, 1));
        g_ptr_array_add(lines, g_strndup(at, (gsize)(end - at)));
        at = end + strspn(end, " ");
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

char *label_slug(const char *text) {
    const gsize longest = 32;
    GString *slug = g_string_new(NULL);
    bool gap = false;
    for (const char *at = text; *at && slug->len < longest; at++) {
        if (g_ascii_isalnum(*at)) {
            if (gap && slug->len)
                g_string_append_c(slug, '-');
            g_string_append_c(slug, g_ascii_tolower(*at));
        }
        gap = !g_ascii_isalnum(*at);
    }
    return g_string_free(slug, FALSE);
}

char *label_join(const GPtrArray *items, guint limit) {
    GString *out = g_string_new(NULL);
    guint shown = items->len > limit + 1 ? limit : items->len;
    for (guint i = 0; i < shown; i++) {
        if (i)
            g_string_append(out, i + 1 == items->len ? " and " : ", ");
        g_string_append(out, items->pdata[i]);
    }
    if (shown < items->len)
        g_string_append_printf(out, " and %u more", items->len - shown);
    return g_string_free(out, FALSE);
}

/* `value` is in units[0], and each unit is `step` times the one before. */
static char *in_units(double value, double step, const char *const *units) {
    const double rounds_to_1000 = 999.5;
    for (; fabs(value) >= rounds_to_1000 && units[1]; units++)
        value /= step;
    int decimals = value == floor(value) || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return g_strdup_printf("%.*f%s", decimals, value, *units);
}

char *label_quantity(double value, Unit unit) {
    if (!isnan(value) && unit == UNIT_BYTES)
        return in_units(value, 1024,
                        (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL});
    if (value >= 1000 && value < 1e18 && (unit == UNIT_NUMBER || unit == UNIT_COUNT))
        return in_units(value, 1000, (const char *const[]){"", "k", "M", "G", "T", "P", NULL});
    g_autofree char *plain = text_quantity(value, unit);
    GString *text = g_string_new(plain);
    g_string_replace(text, " us", " µs", 1);
    return g_string_free(text, FALSE);
}

char *label_moment(double seconds) {
    if (!(seconds >= 120))
        return label_quantity(seconds, UNIT_S);
    long long whole = llround(seconds), minutes = llround(seconds / 60);
    return whole < 3600 ? g_strdup_printf("%lld min %lld s", whole / 60, whole % 60)
                        : g_strdup_printf("%lld h %lld min", minutes / 60, minutes % 60);
}

char *label_count(guint count, const char *noun) {
    return g_strdup_printf("%u %s%s", count, noun, count == 1 ? "" : "s");
}

/* Single quotes won't do: gnuplot misreads a string that starts with an apostrophe or has two in a
 * row. Octal escapes are resolved only after commands in backquotes and @macros have been. */
void label_append_gnuplot(GString *out, const char *text) {
    g_autofree char *line = text_printable(text);
    g_string_append_c(out, '"');
    for (const char *at = line; *at; at++) {
        if (strchr("`@\\{}", *at))
            g_string_append_printf(out, "\\%03o", *at);
        else if (*at == '"')
            g_string_append(out, "\\\"");
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}
