#include "results/import/formats/legacy_stamp.h"

#define DATE_LENGTH ((ptrdiff_t)sizeof "2024-05-06T07:08:09.123+0200" - 1)
/* Two threads can each write their stamps before either writes its record. */
#define MOST_STAMPS 6

/* Returns where the field that ends at `end` starts, or NULL if it is no timestamp. */
static const char *read_field(const char *line, const char *end, Stamp *stamp) {
    const char *fraction = back_over_digits(line, end);
    gint64 value;
    if (fraction == end)
        return NULL;
    if (fraction > line && fraction[-1] == '#')
        return fraction - 1;
    if (fraction > line && (fraction[-1] == '.' || fraction[-1] == ',')) {
        const char *start = back_over_digits(line, fraction - 1), *at = start;
        /* "1.2341.235" and "+02001.235" are each two stamps that ran together. */
        bool garbled = start - line >= 2 && strchr(".,+-", start[-1]) && is_digit(start[-2]);
        if (garbled || !scan_decimal(&at, NS_PER_S, &value))
            return NULL;
        if (stamp->uptime_ns == NO_TIME)
            stamp->uptime_ns = value;
        return start;
    }
    if (end - line < DATE_LENGTH)
        return NULL;
    const char *at = end - DATE_LENGTH;
    if (!scan_iso_date(&at, &value))
        return NULL;
    if (stamp->date_ns == NO_TIME)
        stamp->date_ns = value;
    return end - DATE_LENGTH;
}

Stamp legacy_stamp_before(const char *line, const char *bracket) {
    Stamp stamp = NO_STAMP;
    const char *at = bracket;
    for (int i = 0; at && i < MOST_STAMPS; i++) {
        at -= at > line && at[-1] == ' ';
        if (at == line || at[-1] != ':')
            break;
        at = read_field(line, at - 1, &stamp);
    }
    return stamp;
}
