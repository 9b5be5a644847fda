#include "results/import/formats/decorations.h"

/* A count of milliseconds past this is a date (after 2001), and not an uptime (of 31 years). */
#define FIRST_DATE_NS (1000000000 * NS_PER_S)

static bool ends_field(const char *at) {
    return *skip_spaces(at) == ']';
}

static bool is_word(const char *at, const char *word) {
    return scan_text(&at, word) && ends_field(at);
}

/* HotSpot prints its time decorations in a fixed order: time, utctime, uptime, timemillis,
 * uptimemillis, timenanos, uptimenanos. */
static bool read_time(const char *field, Stamp *stamp) {
    const char *at = field;
    gint64 value;
    if (!scan_integer(&at, &value))
        return false;
    if (*at == '-')
        return scan_iso_date(&field, &stamp->date_ns);
    if (is_word(at, "ns") && value <= SCAN_TIME_MAX_NS) {
        *(stamp->nanos == NO_TIME ? &stamp->nanos : &stamp->uptime_ns) = value;
        return true;
    }
    if (is_word(at, "ms") && value <= SCAN_TIME_MAX_NS / NS_PER_MS) {
        value *= NS_PER_MS;
        *(value >= FIRST_DATE_NS ? &stamp->date_ns : &stamp->uptime_ns) = value;
        return true;
    }
    if (!scan_decimal(&field, NS_PER_S, &value) || !is_word(field, "s"))
        return false;
    stamp->uptime_ns = value;
    return true;
}

static bool is_tag_set(const char *field) {
    return (scan_text(&field, "gc") || scan_text(&field, "safepoint")) &&
           (*field == ',' || ends_field(field));
}

/* Returns false for a field that could be anything: a host name, an id, or other tags. */
static bool read_field(const char *field, Decorations *found) {
    if (is_digit(*field))
        return read_time(field, &found->stamp);
    if (is_tag_set(field))
        found->tags = field;
    else if (is_word(field, "debug") || is_word(field, "trace"))
        found->verbose = true;
    else
        return is_word(field, "info") || is_word(field, "warning");
    return true;
}

const char *decorations_read(const char *line, Decorations *found) {
    for (const char *at = line; (at = *at == '[' ? at : strchr(at, '['));) {
        *found = (Decorations){.stamp = NO_STAMP};
        bool known = false;
        while (*at == '[') {
            const char *end = strchr(at, ']');
            if (!end)
                return NULL;
            known |= read_field(at + 1, found);
            at = end + 1;
        }
        if (known && !starts_with(at, " ["))
            return at + (*at == ' ');
    }
    return NULL;
}

bool decorations_have_tag(const Decorations *decorations, const char *tag) {
    for (const char *at = decorations->tags; at; at += *at == ',') {
        if (scan_text(&at, tag) && (*at == ',' || ends_field(at)))
            return true;
        at += strcspn(at, ",]");
        if (*at != ',')
            break;
    }
    return false;
}
