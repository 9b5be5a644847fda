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

bool decorations_read_process(const char *line, GString *name) {
    const char *host = NULL, *host_end = NULL;
    for (const char *end; *line == '[' && (end = strchr(++line, ']')); line = end + 1) {
        const char *at = line;
        gint64 number;
        if (scan_integer(&at, &number) && ends_field(at) && end[1] != '\0' &&
            (host || end[1] == '[' || !is_digit(*skip_spaces(end + 1)))) {
            g_string_truncate(name, 0);
            if (host)
                g_string_append_c(g_string_append_len(name, host, host_end - host), ' ');
            g_string_append_len(g_string_append(name, "id "), line, at - line);
            return true;
        }
        if (is_word(line, "info"))
            break;
        bool is_time = is_digit(*line) && (end[-1] == 's' || end[-1] == ' ' || line[4] == '-');
        host = is_time ? NULL : line;
        host_end = end;
    }
    return false;
}

bool decorations_scan_sequence(const char **cursor, gint64 *sequence) {
    const char *at = *cursor;
    gint64 number;
    if (!scan_text(&at, "GC(") || !scan_integer(&at, &number) || number > G_MAXUINT32 ||
        !scan_text(&at, ") "))
        return false;
    *sequence = number;
    *cursor = at;
    return true;
}

/* The name must end the message: "Using Parallel streams" is the application's. */
const char *decorations_announced_collector(const char *text) {
    static const Naming COLLECTORS[] = {{"Using Serial", "serial"},
                                        {"Using Parallel", "parallel"},
                                        {"Using G1", "g1"},
                                        {"Using Concurrent Mark Sweep", "cms"},
                                        {"Using The Z Garbage Collector", "zgc"},
                                        {"Initializing The Z Garbage Collector", "zgc"},
                                        {"Using Shenandoah", "shenandoah"},
                                        {"Using Epsilon", "epsilon"},
                                        {NULL, NULL}};
    for (const Naming *row = COLLECTORS; row->prefix; row++)
        if (scan_text(&text, row->prefix))
            return g_ascii_isalnum(*skip_spaces(text)) ? NULL : row->name;
    return NULL;
}
